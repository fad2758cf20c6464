//! Certificates on disk, and the outside checker that reads them.
