//! Folders and zip files from anywhere, and links between them, laid out as one tree.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use gix::objs::tree::EntryKind;
use zip::ZipArchive;

use super::unread::Unread;
use super::{disk, path};
use crate::base::limits;
use crate::base::memo::Memo;

pub(super) enum Mount {
    /// To another path of the tree.
    Link(String),
    Folder(PathBuf),
    /// With the folder in it.
    Zip(PathBuf, String),
}

type Archive = Arc<Mutex<ZipArchive<BufReader<File>>>>;

#[derive(Default)]
pub(super) struct Mounts {
    by_path: BTreeMap<String, Mount>,
    /// Each is opened when a lookup first reaches it.
    archives: Memo<PathBuf, Option<Archive>>,
}

impl Mounts {
    pub(super) fn add(&mut self, path: String, mount: Mount) {
        self.by_path.entry(path).or_insert(mount);
    }

    /// `None` if it cannot be read.
    pub(super) fn entries(&self, folder: &str) -> Option<Vec<(String, EntryKind)>> {
        match self.around(folder) {
            Some((Mount::Folder(top), inside)) => disk::entries(&top.join(inside)),
            Some((Mount::Zip(file, top), inside)) => {
                let (archive, folder) = (self.archive(file)?, path::join(top, inside)?);
                let archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
                let names: Vec<_> = archive.file_names().flatten().collect();
                Some(directly_in(&folder, names.iter().map(|name| (&**name, EntryKind::Blob))))
            }
            Some((Mount::Link(_), _)) => None,
            None => {
                let kind = |mount: &Mount| if let Mount::Link(_) = mount { EntryKind::Link } else { EntryKind::Tree };
                let below = self.by_path.range(folder.to_owned()..).take_while(|(path, _)| path.starts_with(folder));
                Some(directly_in(folder, below.map(|(path, mount)| (path.as_str(), kind(mount)))))
            }
        }
    }

    pub(super) fn target(&self, link: &str) -> Option<String> {
        if let Mount::Link(target) = self.by_path.get(link)? { Some(target.clone()) } else { None }
    }

    pub(super) fn read(&self, file: &str) -> Result<Vec<u8>, Unread> {
        let unzipped = |archive: &Path, name: String| {
            let (archive, mut bytes) = (self.archive(archive)?, Vec::new());
            let mut archive = archive.lock().unwrap_or_else(PoisonError::into_inner);
            archive.by_name(&name).ok()?.take(limits::SOURCE_BYTES + 1).read_to_end(&mut bytes).ok()?;
            Some(bytes)
        };
        match self.around(file).ok_or(Unread::Missing)? {
            (Mount::Folder(top), inside) => disk::read(&top.join(inside)),
            (Mount::Zip(archive, top), inside) => match path::join(top, inside).and_then(|it| unzipped(archive, it)) {
                Some(bytes) if bytes.len() as u64 > limits::SOURCE_BYTES => Err(Unread::TooLarge),
                bytes => bytes.ok_or(Unread::Unreadable),
            },
            (Mount::Link(_), _) => Err(Unread::Unreadable),
        }
    }

    /// The mount that holds `place`, and the path inside it.
    fn around<'p>(&self, place: &'p str) -> Option<(&Mount, &'p str)> {
        let mut above = [place].into_iter().chain(path::ancestors(place));
        above.find_map(|top| Some((self.by_path.get(top)?, place[top.len()..].trim_start_matches('/'))))
    }

    fn archive(&self, file: &Path) -> Option<Archive> {
        let open = || Some(Arc::new(Mutex::new(ZipArchive::new(BufReader::new(File::open(file).ok()?)).ok()?)));
        self.archives.get_or(file.to_owned(), || file.is_file().then(open)?)
    }
}

/// What `folder` holds, given all the paths that there are.
fn directly_in<'p>(folder: &str, paths: impl Iterator<Item = (&'p str, EntryKind)>) -> Vec<(String, EntryKind)> {
    let first = |(path, kind): (&'p str, EntryKind)| {
        let inside = path::below(folder, path)?;
        Some(inside.split_once('/').map_or((inside, kind), |(name, _)| (name, EntryKind::Tree)))
    };
    let named = paths.filter_map(first).filter(|(name, _)| !matches!(*name, "" | "." | ".."));
    BTreeMap::from_iter(named).into_iter().map(|(name, kind)| (name.to_owned(), kind)).collect()
}
