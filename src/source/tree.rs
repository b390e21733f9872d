//! A commit, a plain folder or some mounted archives as one read-only tree. Folders are listed, and files read and parsed, at most once.

use std::any::{Any, TypeId};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use gix::ObjectId;
use gix::objs::tree::EntryKind;
use rustc_hash::FxHashMap;

use super::mounts::Mounts;
use super::repository::Repository;
use super::unread::Unread;
use super::{disk, path};
use crate::base::limits;
use crate::base::memo::{Memo, address};
use crate::base::text::{Span, Text};
use crate::syntax::{self, Chunks, Language, Outline, Trees};

struct Content {
    text: Text,
    outline: OnceLock<Option<Outline>>,
    chunks: Chunks,
}

impl Content {
    fn of(text: Text) -> Arc<Self> {
        Arc::new(Self { text, outline: OnceLock::new(), chunks: Chunks::default() })
    }
}

pub(crate) struct SourceFile {
    /// From the top of the tree.
    pub(crate) path: String,
    pub(crate) language: Option<Language>,
    /// The address of its tree.
    pub(super) tree: usize,
    content: Arc<Content>,
    notes: Memo<TypeId, Arc<OnceLock<Arc<dyn Any + Send + Sync>>>>,
}

impl SourceFile {
    pub(crate) fn text(&self) -> &Text {
        &self.content.text
    }

    pub(crate) fn slice(&self, span: &Span) -> &str {
        self.content.text.slice(span)
    }

    /// Works something out once in a run, whichever skills ask. `work` may only read this file's tree, and ask for no
    /// other note. Each type of result stands for one question.
    pub(crate) fn note<T: Any + Send + Sync>(&self, work: impl FnOnce() -> T) -> Arc<T> {
        let cell = self.notes.get_or(TypeId::of::<T>(), Arc::default);
        Arc::clone(cell.get_or_init(|| Arc::new(work()))).downcast().expect("a note is kept under its own type")
    }

    /// One that lies in no tree, and so imports nothing.
    pub(crate) fn detached(path: &str, text: &str) -> Self {
        let content = Content::of(Text::new(text.to_owned()));
        Self { path: path.to_owned(), language: Language::of(path), tree: 0, content, notes: Memo::default() }
    }

    pub(crate) fn is_detached(&self) -> bool {
        self.tree == 0
    }

    pub(crate) fn trees(&self) -> Option<Trees<'_>> {
        Some(Trees { language: self.language?, text: self.text(), chunks: &self.content.chunks })
    }

    pub(crate) fn outline(&self) -> Result<&Outline, Unread> {
        let language = self.language.ok_or(Unread::Unsupported)?;
        self.content.outline.get_or_init(|| syntax::outline(language, self.text())).as_ref().ok_or(Unread::TooSlow)
    }
}

/// Equal blobs share one text and one parse, across commits and skills.
type Blobs = Mutex<FxHashMap<(ObjectId, Option<Language>), Arc<Content>>>;

/// A repository and a commit, or a folder.
type TreeKey = (PathBuf, Option<ObjectId>);

/// The trees that one run has opened.
#[derive(Default)]
pub(crate) struct Forest {
    trees: Mutex<FxHashMap<TreeKey, Arc<Tree>>>,
    blobs: Arc<Blobs>,
}

/// Freeing thousands of outlines takes a twentieth of a run, and nobody needs to wait for it.
impl Drop for Forest {
    fn drop(&mut self) {
        let contents = std::mem::take(&mut *self.blobs.lock().unwrap_or_else(PoisonError::into_inner));
        let trees = std::mem::take(&mut self.trees);
        rayon::spawn(move || drop((trees, contents)));
    }
}

impl Forest {
    pub(super) fn commit(&self, repository: &Arc<Repository>, commit: ObjectId) -> Arc<Tree> {
        self.plant((repository.git_dir().to_owned(), Some(commit)), || Tree {
            root: Node::new(String::new(), EntryKind::Tree, repository.tree_of(commit)),
            store: Store::Commit(Arc::clone(repository), Arc::clone(&self.blobs)),
        })
    }

    pub(crate) fn folder(&self, top: &Path) -> Arc<Tree> {
        self.plant((top.to_owned(), None), || Tree {
            root: Node::new(String::new(), EntryKind::Tree, None),
            store: Store::Folder(top.to_owned()),
        })
    }

    /// `name` tells it from other such trees.
    pub(super) fn mounted(&self, name: PathBuf, mounts: impl FnOnce() -> Mounts) -> Arc<Tree> {
        self.plant((name, None), || Tree {
            root: Node::new(String::new(), EntryKind::Tree, None),
            store: Store::Mounted(mounts()),
        })
    }

    fn plant(&self, key: TreeKey, tree: impl FnOnce() -> Tree) -> Arc<Tree> {
        let mut trees = self.trees.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(trees.entry(key).or_insert_with(|| Arc::new(tree())))
    }
}

enum Store {
    Commit(Arc<Repository>, Arc<Blobs>),
    Folder(PathBuf),
    Mounted(Mounts),
}

struct Node {
    path: String,
    kind: EntryKind,
    id: Option<ObjectId>,
    children: OnceLock<Option<Vec<Node>>>,
    file: OnceLock<Result<SourceFile, Unread>>,
}

impl Node {
    fn new(path: String, kind: EntryKind, id: Option<ObjectId>) -> Self {
        Self { path, kind, id, children: OnceLock::new(), file: OnceLock::new() }
    }
}

pub(crate) struct Tree {
    store: Store,
    root: Node,
}

/// The files below a folder, and whether that is all of them.
#[derive(Default)]
pub(crate) struct Listing<'a> {
    pub(crate) paths: Vec<&'a str>,
    /// The links among them, which are not followed.
    pub(crate) links: Vec<&'a str>,
    pub(crate) complete: bool,
}

impl Tree {
    /// What a detached file has around it.
    pub(super) fn empty() -> &'static Self {
        static EMPTY: LazyLock<Tree> = LazyLock::new(|| Tree {
            root: Node::new(String::new(), EntryKind::Tree, None),
            store: Store::Mounted(Mounts::default()),
        });
        &EMPTY
    }

    fn children<'a>(&self, folder: &'a Node) -> Option<&'a [Node]> {
        let list = || {
            let entries = match &self.store {
                Store::Commit(repository, _) => {
                    let entries = repository.entries(folder.id?)?;
                    entries.into_iter().map(|(name, kind, id)| (name, kind, Some(id))).collect()
                }
                Store::Folder(top) => unnumbered(disk::entries(&top.join(&folder.path))?),
                Store::Mounted(mounts) => unnumbered(mounts.entries(&folder.path)?),
            };
            let separator = if folder.path.is_empty() { "" } else { "/" };
            let node = |(name, kind, id)| Node::new(format!("{}{separator}{name}", folder.path), kind, id);
            let mut nodes: Vec<_> = entries.into_iter().map(node).collect();
            nodes.sort_by(|a, b| a.path.cmp(&b.path));
            Some(nodes)
        };
        folder.children.get_or_init(list).as_deref()
    }

    /// The node at a normalised path, following links as long as they stay inside the tree.
    fn find(&self, path: &str) -> Result<&Node, Unread> {
        let mut path = std::borrow::Cow::Borrowed(path);
        'links: for _ in 0..=limits::CHAIN {
            let mut node = &self.root;
            while node.path.len() < path.len() {
                let from = node.path.len() + usize::from(!node.path.is_empty());
                let end = path[from..].find('/').map_or(path.len(), |slash| from + slash);
                let children = match node.kind {
                    EntryKind::Tree => self.children(node).ok_or(if matches!(self.store, Store::Commit(..)) {
                        Unread::Absent
                    } else {
                        Unread::Unreadable
                    })?,
                    EntryKind::Commit => return Err(Unread::Submodule),
                    _ => return Err(Unread::Missing),
                };
                let index = children.binary_search_by(|child| child.path.as_str().cmp(&path[..end]));
                if children.is_empty() && self.may_lack_submodules() {
                    return Err(Unread::Submodule);
                }
                node = &children[index.map_err(|_| Unread::Missing)?];
                if node.kind == EntryKind::Link {
                    path = path::join(&self.link_target(node)?, path[end..].trim_start_matches('/'))
                        .ok_or(Unread::Escapes)?
                        .into();
                    continue 'links;
                }
            }
            return Ok(node);
        }
        Err(Unread::LinkLoop)
    }

    /// On disk, a submodule that is not initialised is an empty folder.
    fn may_lack_submodules(&self) -> bool {
        matches!(&self.store, Store::Folder(top) if top.ancestors().any(|folder| folder.join(".gitmodules").is_file()))
    }

    fn link_target(&self, link: &Node) -> Result<String, Unread> {
        let target = match &self.store {
            Store::Commit(..) => String::from_utf8_lossy(&self.read(link)?).into_owned(),
            Store::Mounted(mounts) => return mounts.target(&link.path).ok_or(Unread::Escapes),
            Store::Folder(top) => {
                let target = fs::read_link(top.join(&link.path)).map_err(|_| Unread::Unreadable)?;
                if target.starts_with(top) {
                    return path::normalize(&path::relative_to(top, &target)).ok_or(Unread::Escapes);
                }
                target.to_string_lossy().into_owned()
            }
        };
        path::join(path::parent(&link.path), &target).ok_or(Unread::Escapes)
    }

    fn read(&self, node: &Node) -> Result<Vec<u8>, Unread> {
        match (&self.store, node.kind) {
            (_, EntryKind::Tree) => Err(Unread::Folder),
            (_, EntryKind::Commit) => Err(Unread::Submodule),
            (Store::Commit(repository, _), _) => repository.blob(node.id.ok_or(Unread::Absent)?),
            (Store::Folder(top), _) => disk::read(&top.join(&node.path)),
            (Store::Mounted(mounts), _) => mounts.read(&node.path),
        }
    }

    fn load(&self, node: &Node) -> Result<SourceFile, Unread> {
        let language = Language::of(&node.path);
        let decode = || {
            let text = Text::decode(&self.read(node)?);
            // A NUL may stand in a string, but not this early in a text.
            let is_binary = text.as_str().bytes().take(512).any(|byte| byte == 0);
            if is_binary { Err(Unread::Binary) } else { Ok(Content::of(text)) }
        };
        let content = match (&self.store, node.id) {
            (Store::Commit(_, blobs), Some(id)) => {
                let blobs = || blobs.lock().unwrap_or_else(PoisonError::into_inner);
                let known = blobs().get(&(id, language)).cloned();
                let content = known.map_or_else(decode, Ok)?;
                Arc::clone(blobs().entry((id, language)).or_insert(content))
            }
            _ => decode()?,
        };
        Ok(SourceFile { path: node.path.clone(), language, tree: address(self), content, notes: Memo::default() })
    }

    pub(crate) fn file(&self, path: &str) -> Result<&SourceFile, Unread> {
        let node = self.find(path)?;
        node.file.get_or_init(|| self.load(node)).as_ref().map_err(|why| *why)
    }

    /// The file at `relative`, as seen from `folder`, if it can be read.
    pub(crate) fn file_in(&self, folder: &str, relative: &str) -> Option<&SourceFile> {
        self.file(&path::join(folder, relative)?).ok()
    }

    /// Why the file at `path`, which is there, cannot be read.
    pub(crate) fn obstacle(&self, path: &str) -> Option<Unread> {
        let may_be_missing =
            |why: &Unread| matches!(why, Unread::Missing | Unread::Folder | Unread::Absent | Unread::Submodule);
        self.file(path).err().filter(|why| !may_be_missing(why))
    }

    /// A file's bytes, which are not kept.
    pub(crate) fn bytes(&self, path: &str) -> Result<Vec<u8>, Unread> {
        self.read(self.find(path)?)
    }

    pub(crate) fn has(&self, path: &str) -> bool {
        self.find(path).is_ok()
    }

    /// The same place, with the links on the way followed.
    pub(super) fn real_path(&self, path: &str) -> Option<&str> {
        Some(&self.find(path).ok()?.path)
    }

    pub(crate) fn has_folder(&self, path: &str) -> bool {
        self.find(path).is_ok_and(|node| node.kind == EntryKind::Tree)
    }

    /// The paths of what is directly in `folder`.
    pub(crate) fn entries(&self, folder: &str) -> impl Iterator<Item = &str> {
        self.children_at(folder).iter().map(|node| node.path.as_str())
    }

    /// Those of [`Self::entries`] whose names start with `prefix`.
    pub(crate) fn entries_from<'a>(&'a self, folder: &str, prefix: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let children = self.children_at(folder);
        let first = children.partition_point(|node| path::file_name(&node.path) < prefix);
        let paths = children[first..].iter().map(|node| node.path.as_str());
        paths.take_while(move |path| path::file_name(path).starts_with(prefix))
    }

    fn children_at(&self, folder: &str) -> &[Node] {
        let folder = self.find(folder).ok().filter(|node| node.kind == EntryKind::Tree);
        folder.and_then(|node| self.children(node)).unwrap_or_default()
    }

    /// Every file, without links and without the folders that hold other people's packages.
    pub(crate) fn listing(&self) -> Listing<'_> {
        self.list(&self.root, |_| true)
    }

    /// The part of [`Self::listing`] in `folder`, which may itself hold someone else's package.
    pub(crate) fn listing_below(&self, folder: &str) -> Listing<'_> {
        self.find(folder).map_or(Listing::default(), |top| self.list(top, |_| true))
    }

    fn list<'a>(&'a self, top: &'a Node, is_wanted: impl Fn(&Node) -> bool) -> Listing<'a> {
        let mut listing = Listing { complete: true, ..Listing::default() };
        let (mut pending, mut seen) = (vec![top], 0);
        while let Some(node) = pending.pop() {
            seen += 1;
            match node.kind {
                _ if !is_wanted(node) => {}
                _ if seen > limits::SOURCE_PATHS || node.path.len() > limits::PATH_BYTES => listing.complete = false,
                EntryKind::Tree if matches!(path::file_name(&node.path), "node_modules" | ".venv" | "__pycache__") => {}
                EntryKind::Tree => match self.children(node) {
                    Some(children) => pending.extend(children.iter().rev()),
                    None => listing.complete = false,
                },
                EntryKind::Commit => listing.complete = false,
                EntryKind::Link => listing.links.push(&node.path),
                _ => listing.paths.push(&node.path),
            }
        }
        listing
    }

    /// The id of what a commit holds at `path`.
    pub(crate) fn id(&self, path: &str) -> Option<ObjectId> {
        self.find(path).ok()?.id
    }

    /// The part of [`Self::listing`] that `earlier` lacks, or may have with another content.
    pub(crate) fn changed_since(&self, earlier: &Self) -> Listing<'_> {
        self.list(&self.root, |node| match earlier.find(&node.path) {
            Ok(was) => {
                (was.id != node.id || node.id.is_none())
                    && (was.kind, node.kind) != (EntryKind::Commit, EntryKind::Commit)
            }
            // A new submodule among the tests holds their data.
            Err(_) => node.kind != EntryKind::Commit || !node.path.split('/').any(|it| matches!(it, "test" | "tests")),
        })
    }

    /// The name of a plain folder, which Python's absolute imports may start with.
    pub(crate) fn folder_name(&self) -> Option<&str> {
        self.folder()?.file_name()?.to_str()
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        match &self.store {
            Store::Folder(top) => Some(top),
            Store::Commit(..) | Store::Mounted(_) => None,
        }
    }
}

fn unnumbered(entries: Vec<(String, EntryKind)>) -> Vec<(String, EntryKind, Option<ObjectId>)> {
    entries.into_iter().map(|(name, kind)| (name, kind, None)).collect()
}
