//! The paths that a configuration leaves out.

use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

#[derive(Clone, Debug, Default)]
pub(crate) struct Excludes(Option<Arc<Gitignore>>);

impl Excludes {
    /// The `patterns` are those of a `.gitignore` in the canonical folder `base`.
    pub(crate) fn new(base: &Path, patterns: &[String]) -> Result<Self, ignore::Error> {
        let mut builder = GitignoreBuilder::new(base);
        builder.allow_unclosed_class(false);
        for pattern in patterns {
            let pattern = pattern.trim().replace('\\', "/");
            builder.add_line(None, &pattern.strip_prefix("./").map_or(pattern.clone(), |rest| format!("/{rest}")))?;
        }
        Ok(Self(Some(Arc::new(builder.build()?)).filter(|all| !all.is_empty())))
    }

    /// Whether a pattern takes the file at the canonical `path`, or a folder around it.
    pub(crate) fn takes(&self, path: &Path) -> bool {
        let above = self.0.as_deref().filter(|all| path.starts_with(all.path()));
        above.is_some_and(|all| all.matched_path_or_any_parents(path, false).is_ignore())
    }
}
