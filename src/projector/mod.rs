//! Embeddings: their files, their principal components, and the neighbours of a point.

mod centred;
pub mod config;
mod lanczos;
mod lines;
mod matrix;
pub mod metadata;
pub mod neighbours;
pub mod pca;
pub mod vectors;

pub use matrix::Matrix;
