//! Atomic writes, in which a file grows under a temporary name, and hashes that name contents.

use std::fs::Permissions;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

const DRAFT_PREFIX: &str = ".unfinished-";

/// A file that is removed when it is dropped, with the permissions of an ordinary one.
pub fn draft(folder: &Path) -> io::Result<NamedTempFile> {
    let ordinary = Permissions::from_mode(0o666);
    tempfile::Builder::new().prefix(DRAFT_PREFIX).permissions(ordinary).tempfile_in(folder)
}

/// Removes what killed writers have left. Nobody may be writing in the folder.
pub fn remove_drafts(folder: &Path) {
    for file in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        if file.file_name().to_string_lossy().starts_with(DRAFT_PREFIX) {
            let _ = std::fs::remove_file(file.path());
        }
    }
}

/// Replaces a file at once. If that fails, the earlier one stays.
pub fn write_whole(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let mut file = draft(path.parent().unwrap_or(Path::new("")))?;
    file.as_file_mut().write_all(contents.as_ref())?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}

/// 128 bits of SHA-256, in hexadecimal.
pub fn hash(text: &str) -> String {
    use sha2::Digest;

    sha2::Sha256::digest(text).iter().take(16).map(|byte| format!("{byte:02x}")).collect()
}

/// What a folder holds, in order. One that does not exist holds nothing.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    let listed = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<_> = listed.map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
