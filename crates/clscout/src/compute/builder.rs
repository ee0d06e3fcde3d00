//! From sources and options to a program.

use std::ffi::CString;

use super::unit::Unit;
use super::{Compute, Program, Source};
use crate::error::{Code, Error, Result};

/// The sources and options of a program that is about to be built; see [`Compute::program`].
#[derive(Clone, Debug)]
#[must_use = "nothing is built until `build` is called"]
pub struct ProgramBuilder<'a> {
    compute: &'a Compute,
    sources: Vec<Source>,
    options: String,
}

impl Compute {
    /// Begins a program with its first source: text, or a [`Source`] with a name for the log.
    ///
    /// ```
    /// use clscout::compute::Source;
    ///
    /// let compute = clscout::discover().select("any")?.open()?;
    /// let error = compute
    ///     .program(Source::named("twice.cl", "float twice(float x) { return FACTOR * x; }"))
    ///     .source(Source::named("main.cl", "kernel void k(global float *x) {\n *x = twice(y); }"))
    ///     .options("-D FACTOR=2")
    ///     .build()
    ///     .unwrap_err();
    /// assert!(error.to_string().contains("main.cl:2:"));
    /// # Ok::<(), clscout::Error>(())
    /// ```
    #[doc(alias = "clCreateProgramWithSource")]
    pub fn program(&self, source: impl Into<Source>) -> ProgramBuilder<'_> {
        self.program_from([source])
    }

    /// Begins a program with several sources, which are compiled as one text in this order.
    pub fn program_from(
        &self,
        sources: impl IntoIterator<Item: Into<Source>>,
    ) -> ProgramBuilder<'_> {
        let sources = sources.into_iter().map(Into::into).collect();
        ProgramBuilder { compute: self, sources, options: String::new() }
    }
}

impl ProgramBuilder<'_> {
    /// Adds a source, which sees what the earlier ones declare.
    pub fn source(mut self, source: impl Into<Source>) -> Self {
        self.sources.push(source.into());
        self
    }

    /// Adds options for the compiler, such as `-D N=64 -cl-mad-enable`.
    pub fn options(mut self, options: impl AsRef<str>) -> Self {
        if !self.options.is_empty() {
            self.options.push(' ');
        }
        self.options.push_str(options.as_ref());
        self
    }

    /// Compiles and links the program.
    ///
    /// # Errors
    ///
    /// [`Error::Build`] has the code, the options and the whole log. A NUL in a source or in the
    /// options is refused, as the compiler would not see what follows it.
    #[doc(alias = "clBuildProgram")]
    pub fn build(self) -> Result<Program> {
        let unit = Unit::join(&self.sources)?;
        let options = CString::new(self.options.as_str())
            .map_err(|_| Error::invalid("the build options hold a NUL character"))?;
        tracing::debug!(device = %self.compute.device(), options = ?self.options, "building");
        let mut program = Program::with_source(self.compute, unit.text())?;
        let code = program.build(&options)?;
        match code {
            Code::SUCCESS => Ok(program),
            _ => Err(Error::Build { code, options: self.options, log: program.log }),
        }
    }
}
