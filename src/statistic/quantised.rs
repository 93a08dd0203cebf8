//! Integers that stand for real numbers.

use crate::base::error::{Error, Result};
use crate::tensor::{Reader, TensorView, reserve, shape_text};

/// Lends `sink` the real values, `(stored − zero_point) × scale`, in order and a chunk at a time. Both parameters have
/// the rank of `stored`, and are repeated along their axes of length 1.
pub fn dequantise(
    stored: TensorView,
    scale: TensorView,
    zero_point: TensorView,
    sink: &mut dyn FnMut(&[f64]),
) -> Result<()> {
    let scale = Broadcast::new("the scale", scale, stored.shape())?;
    let zero_point = Broadcast::new("the zero point", zero_point, stored.shape())?;
    let mut reader = Reader::new("the tensor", stored)?;
    let mut real = Vec::new();
    for range in Reader::chunks(stored.size()) {
        let values = reader.read(range.clone()).iter().zip(range);
        real.clear();
        real.extend(values.map(|(value, position)| (value - zero_point.at(position)) * scale.at(position)));
        sink(&real);
    }
    Ok(())
}

/// A parameter, looked up by flat position in the tensor that it belongs to.
struct Broadcast {
    values: Vec<f64>,
    /// Those along which it varies.
    axes: Vec<Axis>,
}

struct Axis {
    length: usize,
    tensor_stride: usize,
    own_stride: usize,
}

impl Broadcast {
    fn new(name: &str, parameter: TensorView, shape: &[usize]) -> Result<Self> {
        let lengths = parameter.shape().iter().zip(shape);
        if parameter.shape().len() != shape.len() || lengths.clone().any(|(&own, &full)| own != 1 && own != full) {
            let own = shape_text(parameter.shape());
            let message = format!("{name} has shape {own}, which does not fit {}", shape_text(shape));
            return Err(Error::value("SHAPE_MISMATCH", message));
        }
        let mut axes = Vec::new();
        let mut tensor_stride = 1usize;
        let mut own_stride = 1usize;
        for (&length, &full) in lengths.rev() {
            if length > 1 {
                axes.push(Axis { length, tensor_stride, own_stride });
            }
            // Only the lengths of an empty tensor can overflow, and nothing is looked up in it.
            tensor_stride = tensor_stride.saturating_mul(full);
            own_stride = own_stride.saturating_mul(length);
        }
        let mut values = Vec::new();
        reserve(&mut values, parameter.size())?;
        Reader::new(name, parameter)?.for_each_chunk(&mut |chunk| values.extend_from_slice(chunk));
        Ok(Self { values, axes })
    }

    #[inline(always)]
    fn at(&self, position: usize) -> f64 {
        let offsets = self.axes.iter().map(|axis| position / axis.tensor_stride % axis.length * axis.own_stride);
        self.values[offsets.sum::<usize>()]
    }
}
