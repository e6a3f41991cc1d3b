use indexmap::IndexMap;

use super::{DataSpec, SECTIONS, Step};
use crate::config::{Document, Located};
use crate::error::{Origin, Result};

/// A step with its place in the chain.
#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) step: Located<Step>,
    /// The data whose rows the step describes.
    pub(crate) data: String,
    /// The longest chain of steps before it.
    pub(crate) depth: usize,
    /// Equal for steps that give equal outcomes, in any config.
    fingerprint: String,
    /// Whether the seed reaches the outcome.
    random: bool,
}

impl Node {
    /// Equal for runs that give equal outcomes.
    pub(crate) fn key(&self, seed: u64) -> (String, u64) {
        (self.fingerprint.clone(), if self.random { seed } else { 0 })
    }
}

/// The steps at one point of a sweep.
#[derive(Debug)]
pub(crate) struct Chain {
    pub(crate) data: IndexMap<String, Located<DataSpec>>,
    /// Each after the steps that it reads.
    pub(crate) nodes: IndexMap<String, Node>,
}

impl Chain {
    pub(crate) fn read(document: &Document<'_>) -> Result<Self> {
        let data = document.section("data", DataSpec::read)?;
        let mut steps = IndexMap::new();
        for (section, read) in SECTIONS {
            for (name, step) in document.section(section, read)? {
                step.origin.ensure(
                    !steps.contains_key(&name),
                    "",
                    format!("two steps are named `{name}`; rename one"),
                )?;
                steps.insert(name, step);
            }
        }
        let mut chain = Self { data, nodes: IndexMap::new() };
        for (name, step) in &steps {
            let problem = format!("`{name}` also names data; rename one of the two");
            step.origin.ensure(!chain.data.contains_key(name), "", problem)?;
            chain.add(name, &steps, &mut Vec::new())?;
        }
        Ok(chain)
    }

    fn add<'a>(
        &mut self,
        name: &'a str,
        steps: &'a IndexMap<String, Located<Step>>,
        waiting: &mut Vec<&'a str>,
    ) -> Result<()> {
        let step = &steps[name];
        let (origin, input) = (&step.origin, step.input());
        let circle = format!(
            "the inputs run in a circle: {} → {name}; start it from data",
            waiting.join(" → ")
        );
        origin.ensure(!waiting.contains(&name), "input", circle)?;
        if self.nodes.contains_key(name) {
            return Ok(());
        }
        waiting.push(name);
        for source in input.gases() {
            origin.find(
                "input",
                "gas",
                source,
                steps.iter().filter(|(_, step)| step.is_gas()).map(|(name, _)| (name.as_str(), ())),
            )?;
            self.add(source, steps, waiting)?;
        }
        waiting.pop();

        let sources: Vec<&Node> = input.gases().iter().map(|source| &self.nodes[source]).collect();
        let data = input.data().map_or_else(|| sources[0].data.clone(), str::to_owned);
        let hint = format!(
            "`{data}` is a step; to learn from its codes write {{ codes_of = \"{data}\" }}"
        );
        origin.ensure(!steps.contains_key(&data), "input", hint)?;
        let spec = origin.find(
            "input",
            "data",
            &data,
            self.data.iter().map(|(name, spec)| (name.as_str(), spec)),
        )?;
        let same_rows = sources.iter().all(|source| source.data == data);
        origin.ensure(same_rows, "input", "joined codes must all come from the same data")?;
        let ancestry: Vec<&str> =
            sources.iter().map(|source| source.fingerprint.as_str()).collect();
        let node = Node {
            fingerprint: format!("{:?} on {ancestry:?} of {}", step.value, spec.fingerprint()),
            depth: sources.iter().map(|source| source.depth + 1).max().unwrap_or(0),
            random: step.is_random() || !sources.is_empty(),
            step: step.clone(),
            data,
        };
        self.nodes.insert(name.to_owned(), node);
        Ok(())
    }

    /// The step called `name`, which `key` at `origin` refers to.
    pub(crate) fn find(&self, name: &str, origin: &Origin, key: &str) -> Result<&Node> {
        origin.find(key, "step", name, self.nodes.iter().map(|(name, node)| (name.as_str(), node)))
    }
}
