/// Why a command failed, in the words that its user reads.
pub(crate) struct Failure(pub(crate) String);

impl From<pipeline::Error> for Failure {
    fn from(error: pipeline::Error) -> Self {
        Self(error.message().with_flags())
    }
}

impl From<experiments::Error> for Failure {
    fn from(error: experiments::Error) -> Self {
        Self(error.to_string())
    }
}
