//! Programs written against the first release. Never change one to make it pass.
//!
//! cargo-semver-checks cannot follow a re-export into another crate. So whatever has moved is pinned
//! here, with each signature, field and trait. `.ci/release` also runs these on the release itself.

mod moved;
mod names;
mod programs;
