//! The bindings of `evaluate`, which are part of classic.wasm.

use std::collections::VecDeque;
use std::rc::Rc;

use ownface::evaluate::{Assessment, Classic, Contender, Descriptors, Plan};
use ownface::math::Matrix;
use ownface::{Error, classic};
use wasm_bindgen::prelude::*;

use crate::Samples;
use crate::convert::{Result, from_js, options_from_js, to_js};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn performance_now() -> f64;
}

/// A plan, and the methods that wait to go through it.
#[wasm_bindgen]
pub struct Evaluator {
    plan: Plan,
    samples: Rc<classic::Samples>,
    waiting: VecDeque<Assessment>,
}

#[wasm_bindgen]
impl Evaluator {
    /// Takes the images out of `samples`. Without any, duplicates are found among `descriptors`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        labels: Vec<String>,
        samples: &mut Samples,
        descriptors: &[f32],
        protocol: JsValue,
    ) -> Result<Evaluator> {
        let contents: Vec<(usize, &[u8])> = if samples.0.is_empty() {
            // Two images in which no face was found are not thereby the same.
            let content = |(sample, row): (usize, _)| {
                let is_missing = <[f32]>::iter(row).all(|&value| value == 0.0);
                (if is_missing { sample + 1 } else { 0 }, bytemuck::cast_slice(row))
            };
            descriptors
                .chunks(row_length(descriptors, labels.len()))
                .enumerate()
                .map(content)
                .collect()
        } else {
            samples.contents()
        };
        let plan = Plan::new(&labels, &contents, &options_from_js(protocol)?)?;
        let samples = Rc::new(std::mem::take(&mut samples.0));
        Ok(Self { plan, samples, waiting: VecDeque::new() })
    }

    /// What the plan covers.
    #[wasm_bindgen(unchecked_return_type = "Overview")]
    pub fn overview(&self) -> JsValue {
        to_js(&self.plan.overview)
    }

    /// The number of trials for each method.
    pub fn trials(&self) -> usize {
        self.plan.trials()
    }

    /// Queues a classic method, and returns its options as they were read. `subjects` name the
    /// samples in errors.
    #[wasm_bindgen(js_name = addClassic, unchecked_return_type = "Options")]
    pub fn add_classic(
        &mut self,
        method: JsValue,
        options: JsValue,
        subjects: Vec<String>,
    ) -> Result<JsValue> {
        let (method, options) = (from_js(method)?, options_from_js(options)?);
        let read = to_js(&options);
        let contender = Classic::new(method, options, self.samples.clone(), performance_now)?;
        for (sample, subject) in subjects.iter().enumerate().take(self.samples.len()) {
            contender.check(sample).map_err(|error| error.about(subject))?;
        }
        self.add(Box::new(contender));
        Ok(read)
    }

    /// Queues the descriptors of `count` samples, end to end.
    #[wasm_bindgen(js_name = addDescriptors)]
    pub fn add_descriptors(
        &mut self,
        mut values: Vec<f32>,
        count: usize,
        ms_each: f64,
    ) -> Result<()> {
        let length = row_length(&values, count);
        values.truncate(values.len() / length * length);
        self.add(Box::new(Descriptors::new(Matrix::new(length, values), ms_each)?));
        Ok(())
    }

    /// Runs one trial of the first method in the queue.
    pub fn step(&mut self) -> Result<()> {
        self.waiting.front_mut().map(Assessment::step).transpose()?;
        Ok(())
    }

    /// Takes the first method out of the queue, with its figures.
    #[wasm_bindgen(unchecked_return_type = "Outcome")]
    pub fn finish(&mut self) -> Result<JsValue> {
        let first = self.waiting.pop_front().ok_or(Error::Cancelled)?;
        Ok(to_js(&first.finish()?))
    }

    fn add(&mut self, contender: Box<dyn Contender>) {
        self.waiting.push_back(Assessment::new(&self.plan, contender, performance_now));
    }
}

fn row_length(values: &[f32], rows: usize) -> usize {
    (values.len() / rows.max(1)).max(1)
}
