//! What the Projector panel and the survey call. `www/lib/projector.ts` types the results.

use super::convert::{array, floats, from_js, object, to_js};
use crate::projector::metadata::{self, Column};
use crate::projector::{Matrix, config, neighbours, pca, vectors};
use js_sys::{Float32Array, Uint32Array};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, JsValue>;

#[wasm_bindgen(js_name = listedEmbeddings)]
pub fn listed_embeddings(file: &[u8]) -> Result<JsValue> {
    to_js(&config::listed_in(file))
}

#[wasm_bindgen(js_name = usefulShape)]
pub fn useful_shape(head: &[u8]) -> Result<JsValue> {
    to_js(&vectors::useful_shape(head))
}

fn column_to_js(Column { name, values, codes }: Column) -> JsValue {
    object(&[
        ("name", name.into()),
        ("values", array(&mut values.into_iter().map(JsValue::from))),
        ("codes", Uint32Array::from(&codes[..]).into()),
    ])
}

#[wasm_bindgen(js_name = metadataColumns)]
pub fn metadata_columns(file: &[u8], points: usize) -> Result<JsValue> {
    Ok(array(&mut metadata::from_tsv(file, points)?.into_iter().map(column_to_js)))
}

#[wasm_bindgen(js_name = arrayColumn)]
pub fn array_column(name: &str, file: &[u8], points: usize) -> Result<JsValue> {
    Ok(column_to_js(metadata::from_npy(name, file, points)?))
}

#[wasm_bindgen]
pub struct Vectors(Matrix);

#[wasm_bindgen]
impl Vectors {
    #[wasm_bindgen(constructor)]
    pub fn new(file: &[u8], shape: &[u32]) -> Result<Self> {
        Ok(Self(vectors::read(file, shape)?))
    }

    pub fn size(&self) -> JsValue {
        let Self(matrix) = self;
        object(&[
            ("points", (matrix.points() as u32).into()),
            ("dimensions", (matrix.dimensions as u32).into()),
            ("finite", (matrix.finite.len() as u32).into()),
        ])
    }

    pub fn components(&self, count: usize) -> JsValue {
        let pca::Components { scores, shares, has_converged } = pca::components(&self.0, count);
        object(&[
            ("scores", array(&mut scores.iter().map(|scores| Float32Array::from(&scores[..]).into()))),
            ("shares", floats(&shares)),
            ("hasConverged", has_converged.into()),
        ])
    }

    pub fn sample(&self, most: usize, seed: u32) -> Vec<u32> {
        self.0.sample(most, seed.into())
    }

    pub fn nearest(&self, points: &[u32], metric: JsValue, count: usize, among: Option<Vec<u32>>) -> Result<JsValue> {
        let among = among.as_ref().unwrap_or(&self.0.finite);
        to_js(&neighbours::nearest(&self.0, points, from_js(metric)?, count, among))
    }
}
