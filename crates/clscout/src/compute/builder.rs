//! From sources and options to a program.

use std::ffi::CStr;
#[cfg(feature = "cache")]
use std::path::PathBuf;

#[cfg(feature = "cache")]
use super::cache::CacheSlot;
use super::source::TranslationUnit;
use super::{Compute, Program, Source, options};
use crate::machine::{Error, Result};
use crate::opencl::objects;
use crate::value::Code;

/// The sources and options of a program that is about to be built; see [`Compute::program`].
#[derive(Clone, Debug)]
#[must_use = "nothing is built until `build` is called"]
pub struct ProgramBuilder<'a> {
    compute: &'a Compute,
    sources: Vec<Source>,
    options: String,
    #[cfg(feature = "cache")]
    cache: Option<PathBuf>,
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
        ProgramBuilder {
            compute: self,
            sources,
            options: String::new(),
            #[cfg(feature = "cache")]
            cache: None,
        }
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
        options::append(&mut self.options, options.as_ref());
        self
    }

    /// Keeps the driver's binary in `folder`, and loads it from there the next time.
    ///
    /// An entry is used only for the same sources, options, device, platform and driver version.
    /// A program that may include a file is always compiled. Any number of processes may share the
    /// folder, and trouble with it never fails a build. Entries are machine code that will run, so
    /// choose a folder that other users cannot write to.
    ///
    /// ```
    /// # let scratch = tempfile::tempdir().unwrap();
    /// # let folder = scratch.path();
    /// let compute = clscout::discover().select("any")?.open()?;
    /// let build = || compute.program("kernel void idle() {}").cache(folder).build();
    /// assert!(!build()?.is_cached());
    /// assert!(build()?.is_cached());
    /// # Ok::<(), clscout::Error>(())
    /// ```
    #[cfg(feature = "cache")]
    #[doc(alias("clCreateProgramWithBinary", "CL_PROGRAM_BINARIES"))]
    pub fn cache(self, folder: impl Into<PathBuf>) -> Self {
        Self { cache: Some(folder.into()), ..self }
    }

    /// Compiles and links the program.
    ///
    /// # Errors
    ///
    /// [`Error::Build`] has the code, the options and the whole log. A NUL in a source or in the
    /// options is refused, as the compiler would not see what follows it.
    #[doc(alias = "clBuildProgram")]
    pub fn build(self) -> Result<Program> {
        let unit = TranslationUnit::join(&self.sources, &self.options)?;
        let options = options::for_driver(&self.options)?;
        #[cfg(feature = "cache")]
        if let Some(folder) = &self.cache
            && let Some(slot) = CacheSlot::new(folder, self.compute, &unit, &options)
        {
            return match slot.load(&options) {
                Some(program) => Ok(program),
                None => self.compile(&unit, &options).inspect(|program| slot.store(program)),
            };
        }
        self.compile(&unit, &options)
    }

    fn compile(&self, unit: &TranslationUnit<'_>, options: &CStr) -> Result<Program> {
        tracing::debug!(device = %self.compute.device(), ?options, "compiling");
        let handle = objects::Program::with_source(self.compute.context_handle(), unit.text())?;
        let mut program = Program::new(self.compute, handle);
        let code = program.build(options)?;
        program.log = unit.translate(&program.log);
        match code {
            Code::SUCCESS => Ok(program),
            _ => Err(Error::Build { code, options: self.options.clone(), log: program.log }),
        }
    }
}
