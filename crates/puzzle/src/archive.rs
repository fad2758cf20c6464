//! gzip and xz, told by their first bytes, so that pipes are unpacked as files are.

use std::io::{self, BufReader, Chain, Cursor, ErrorKind, Read, Take};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;
use lzma_rust2::XzReader;

/// No text begins so. They are as long as a byte-order mark, for which a reader waits anyway.
const GZIP: [u8; 3] = [0x1f, 0x8b, 8];
const XZ: [u8; 3] = [0xfd, b'7', b'z'];

const MOST_BYTES_CHECKED: usize = 256 << 10;
const MOST_TEXT_CHECKED: u64 = 16 << 20;

/// The first bytes of a source, and the rest.
type Rejoined<R> = Chain<Cursor<Vec<u8>>, Take<R>>;

pub(crate) enum Unpacked<R: Read> {
    /// Looking at a source may block, so that waits for the first read.
    Unread(R),
    Plain(Rejoined<R>),
    Gzip(Box<MultiGzDecoder<BufReader<Rejoined<R>>>>),
    Xz(Box<XzReader<BufReader<Rejoined<R>>>>),
    /// A decoder that is read again after an error may report an ordinary end.
    Failed,
}

impl<R: Read> Unpacked<R> {
    pub fn new(source: R) -> Self {
        Self::Unread(source)
    }

    fn open(mut source: R) -> io::Result<Self> {
        let mut head = Vec::new();
        source.by_ref().take(GZIP.len() as u64).read_to_end(&mut head)?;
        // A terminal reports its end only once.
        let mut rest = source.take(if head.len() < GZIP.len() { 0 } else { u64::MAX });
        if head == GZIP || head == XZ {
            check_start(&mut head, &mut rest)?;
        }
        Ok(Self::rejoin(head, rest))
    }

    fn rejoin(head: Vec<u8>, rest: Take<R>) -> Self {
        let start = &head[..head.len().min(GZIP.len())];
        let [is_gzip, is_xz] = [GZIP, XZ].map(|it| !start.is_empty() && it.starts_with(start));
        let whole = Cursor::new(head).chain(rest);
        if is_gzip {
            Self::Gzip(Box::new(MultiGzDecoder::new(BufReader::new(whole))))
        } else if is_xz {
            Self::Xz(Box::new(XzReader::new(BufReader::new(whole), true)))
        } else {
            Self::Plain(whole)
        }
    }
}

/// Adds to an archive's `head` what one read gives, and unpacks that on trial. A checksum follows its text, so
/// a damaged board would otherwise be answered before the damage shows.
fn check_start(head: &mut Vec<u8>, source: &mut impl Read) -> io::Result<()> {
    struct NotYet;

    impl Read for NotYet {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(ErrorKind::WouldBlock.into())
        }
    }

    let mut more = vec![0; MOST_BYTES_CHECKED];
    let tried = source.read(&mut more).and_then(|length| {
        head.extend_from_slice(&more[..length]);
        let trial = Unpacked::rejoin(head.clone(), NotYet.take(u64::MAX));
        io::copy(&mut trial.take(MOST_TEXT_CHECKED), &mut io::sink())
    });
    tried.err().filter(|cause| !is_passing(cause)).map_or(Ok(()), Err)
}

fn is_passing(cause: &io::Error) -> bool {
    matches!(cause.kind(), ErrorKind::Interrupted | ErrorKind::WouldBlock)
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (format, read) = match self {
            _ if buffer.is_empty() => return Ok(0),
            Self::Plain(source) => return source.read(buffer),
            Self::Gzip(decoder) => ("gzip", decoder.read(buffer)),
            Self::Xz(decoder) => ("xz", decoder.read(buffer)),
            Self::Unread(_) | Self::Failed => {
                let Self::Unread(source) = std::mem::replace(self, Self::Failed) else {
                    return Err(io::Error::other("it cannot be read past its fault"));
                };
                *self = Self::open(source)?;
                return self.read(buffer);
            }
        };
        read.map_err(|cause| {
            let fault = match cause.kind() {
                ErrorKind::UnexpectedEof => "is cut short".into(),
                ErrorKind::InvalidData | ErrorKind::InvalidInput => format!("is damaged: {cause}"),
                _ if is_passing(&cause) => return cause,
                _ => format!("cannot be unpacked: {cause}"),
            };
            *self = Self::Failed;
            io::Error::new(ErrorKind::InvalidData, format!("the {format} archive {fault}"))
        })
    }
}

/// The name that a file has once it is unpacked.
pub(crate) fn unpacked_name(path: &Path) -> &Path {
    let ending = path.extension().unwrap_or_default();
    let is_packed = ["gz", "xz"].iter().any(|packed| ending.eq_ignore_ascii_case(packed));
    path.file_stem().filter(|_| is_packed).map_or(path, Path::new)
}

#[cfg(test)]
mod tests {
    use std::io::{self, Read};

    use crate::text::decoded;

    const TEXT: &str = "p cnf 2 2\n1 2 0\n-1 2 0\n";
    /// As `gzip -n` and `xz -0` pack it.
    const ARCHIVES: [&[u8]; 2] = [
        b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x2b\x50\x48\xce\x4b\x53\x30\x52\x30\xe2\x32\x04\
        \x92\x06\x5c\xba\x10\x0a\x00\x18\x1f\x5d\x8a\x17\x00\x00\x00",
        b"\xfd\x37\x7a\x58\x5a\x00\x00\x04\xe6\xd6\xb4\x46\x02\x00\x21\x01\x0c\x00\x00\x00\x8f\x98\
        \x41\x9c\x01\x00\x16\x70\x20\x63\x6e\x66\x20\x32\x20\x32\x0a\x31\x20\x32\x20\x30\x0a\x2d\
        \x31\x20\x32\x20\x30\x0a\x00\x00\x98\x7a\xb3\x64\xcf\x1f\xf9\x99\x00\x01\x2f\x17\x81\x08\
        \x49\xb1\x1f\xb6\xf3\x7d\x01\x00\x00\x00\x00\x04\x59\x5a",
    ];

    /// A pipe that gives a byte at a time, and must not be asked for more than it has.
    struct Pipe<'a>(&'a [u8]);

    impl Read for Pipe<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            assert!(!self.0.is_empty(), "this read would block");
            self.0.read(&mut buffer[..1])
        }
    }

    #[test]
    fn every_member_is_unpacked() {
        for archive in ARCHIVES {
            let all = archive.repeat(3);
            for (early, late) in (0..all.len()).map(|arrived| all.split_at(arrived)) {
                assert_eq!(io::read_to_string(decoded(early.chain(late))).unwrap(), TEXT.repeat(3));
            }
        }
    }

    #[test]
    fn what_has_arrived_is_read_without_waiting_for_more() {
        drop(decoded(Pipe(b"")));
        for (sent, text) in [(&b".\n\n"[..], ".\n\n"), (ARCHIVES[0], TEXT), (ARCHIVES[1], TEXT)] {
            let mut read = vec![0; text.len()];
            decoded(Pipe(sent)).read_exact(&mut read).unwrap();
            assert_eq!(read, text.as_bytes());
        }
    }

    #[test]
    fn a_cut_archive_never_ends_well() {
        for archive in ARCHIVES {
            let twice = archive.repeat(2);
            for length in (1..twice.len()).filter(|&length| length != archive.len()) {
                let mut source = decoded(&twice[..length]);
                let fault = io::read_to_string(&mut source).unwrap_err().to_string();
                assert!(
                    fault.contains("cut short") || fault.contains("incomplete"),
                    "{length}: {fault}"
                );
                assert!(source.read(&mut [0; 9]).is_err());
            }
        }
    }

    #[test]
    fn a_damaged_archive_has_its_text_or_is_refused_before_any() {
        for archive in ARCHIVES {
            for bit in 8 * super::GZIP.len()..8 * archive.len() {
                let mut damaged = archive.to_vec();
                damaged[bit / 8] ^= 1 << (bit % 8);
                let mut read = Vec::new();
                match decoded(&damaged[..]).read_to_end(&mut read) {
                    Ok(_) => assert_eq!(read, TEXT.as_bytes(), "{bit}"),
                    Err(fault) if fault.to_string().contains("cut short") => {}
                    Err(fault) => assert!(
                        fault.to_string().contains(" archive ") && read.is_empty(),
                        "{bit}: {fault}"
                    ),
                }
            }
        }
    }
}
