//! Why a path gives no text or no outline.

use crate::base::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub(crate) enum Unread {
    #[error("no such file")]
    Missing,
    #[error("it is behind a link that leads outside the source")]
    Escapes,
    #[error("it is a folder")]
    Folder,
    #[error("this clone lacks the object")]
    Absent,
    #[error("it lies in a submodule")]
    Submodule,
    #[error("it is larger than the limit of {} MiB", limits::SOURCE_BYTES >> 20)]
    TooLarge,
    #[error("it is corrupt, unreadable or no regular file")]
    Unreadable,
    #[error("its chain of links is longer than the limit of {}", limits::CHAIN)]
    LinkLoop,
    #[error("it is binary")]
    Binary,
    #[error("its language has no outline")]
    Unsupported,
    #[error("it takes longer to parse than the limit of {} s", limits::PARSE_TIME.as_secs())]
    TooSlow,
}
