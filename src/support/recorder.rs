//! How a pass tells `toyc explain` and `toyc report` what it decides.

/// A list of events. By default it is off, and then no event is even built.
#[derive(Clone)]
pub(crate) struct Recorder<E>(Option<Vec<E>>);

impl<E> Default for Recorder<E> {
    fn default() -> Self {
        Recorder(None)
    }
}

impl<E> Recorder<E> {
    pub fn on() -> Self {
        Recorder(Some(Vec::new()))
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub fn record(&mut self, event: impl FnOnce() -> E) {
        if let Some(events) = &mut self.0 {
            events.push(event());
        }
    }

    #[inline]
    pub fn record_all<I: IntoIterator<Item = E>>(&mut self, more: impl FnOnce() -> I) {
        if let Some(events) = &mut self.0 {
            events.extend(more());
        }
    }

    pub fn events(&self) -> &[E] {
        self.0.as_deref().unwrap_or_default()
    }

    /// The events since the last call.
    pub fn take(&mut self) -> Vec<E> {
        self.0.as_mut().map(std::mem::take).unwrap_or_default()
    }
}
