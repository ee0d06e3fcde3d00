//! The recorded answers of one platform or device, as clinfo would see them.

use std::borrow::Cow;

use crate::catalog::{Object, Property, property, property::platform};
use crate::machine::Result;
use crate::record::{Answer, Answers, Silence};
use crate::value::{Layout, Value, Version};

pub(super) struct RecordedAnswers<'a> {
    pub object: Object,
    pub layout: Layout,
    answers: &'a Answers,
    extensions: Option<Cow<'a, str>>,
    version: Option<Version>,
    platform_version: Option<Version>,
}

impl<'a> RecordedAnswers<'a> {
    pub fn platform(answers: &'a Answers, layout: Layout) -> Self {
        let (version, extensions) = (platform::VERSION.property(), platform::EXTENSIONS.property());
        let platform = Self::new(Object::Platform, answers, layout, version, extensions);
        Self { platform_version: platform.version, ..platform }
    }

    /// One of this platform's devices.
    pub fn device(&self, answers: &'a Answers) -> Self {
        let (version, extensions) = (property::VERSION.property(), property::EXTENSIONS.property());
        let device = Self::new(Object::Device, answers, self.layout, version, extensions);
        Self { platform_version: self.version, ..device }
    }

    fn new(
        object: Object,
        answers: &'a Answers,
        layout: Layout,
        version: &Property,
        extensions: &Property,
    ) -> Self {
        let mut recorded = Self {
            object,
            layout,
            answers,
            extensions: None,
            version: None,
            platform_version: None,
        };
        if recorded.knows(version) {
            let text = recorded.text(version).unwrap_or_default();
            recorded.version = Some(Version::from_text(&text).unwrap_or(Version::new(1, 0)));
        }
        if recorded.knows(extensions) {
            recorded.extensions = Some(recorded.text(extensions).unwrap_or_default());
        }
        recorded
    }

    fn answer(&self, property: &Property) -> &'a Answer {
        self.answers.get(&property.id()).unwrap_or(&Answer::Silent(Silence::NotRecorded))
    }

    /// Whether the record has an answer to the query. A failure counts as an answer.
    pub fn knows(&self, property: &Property) -> bool {
        *self.answer(property) != Answer::Silent(Silence::NotRecorded)
    }

    pub fn bytes(&self, property: &Property) -> Result<&'a [u8]> {
        self.answer(property).bytes(property.into())
    }

    pub fn value(&self, property: &Property) -> Result<Value> {
        self.answer(property).decode(property.into(), self.layout)
    }

    /// A string with the spaces around it, which clinfo prints and scripts may match.
    pub fn text(&self, property: &Property) -> Result<Cow<'a, str>> {
        let before_nul = self.bytes(property)?.split(|byte| *byte == 0).next();
        Ok(String::from_utf8_lossy(before_nul.unwrap_or_default()))
    }

    pub fn extensions(&self) -> Option<&str> {
        self.extensions.as_deref()
    }

    pub fn version(&self) -> Option<Version> {
        self.version
    }

    pub fn platform_version(&self) -> Option<Version> {
        self.platform_version
    }
}
