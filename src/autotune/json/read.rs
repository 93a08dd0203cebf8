//! Checks a model or its JSON, and names the path to the first value that is wrong. Unknown keys are ignored.

use super::document::Document;
use crate::autotune::proto::{
    ALGORITHMS, MAX_ITEMS, ModelProto, NODE_CLASSES, Node, NodeEntry, OptimizationParams, Parameter,
};
use crate::base::error::{self, Error, ErrorKind};

/// The largest whole number that no other rounds to as a double.
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

const INT64: &str = "a whole number that fits int64, as a string or bigint beyond 2^53";
const UINT64: &str = "a whole number that fits uint64, as a string or bigint beyond 2^53";

pub fn read_model<D: Document>(document: &D, model: &D::Value) -> error::Result<ModelProto> {
    let mut reader = Reader { document, items: 0 };
    reader.model(model).map_err(|fault| fault.within("model").into_error("INVALID_MODEL"))
}

/// Numbers of threads by node id.
pub fn read_parallelism<D: Document>(document: &D, threads: &D::Value) -> error::Result<Vec<(i64, f64)>> {
    if document.is_absent(threads) {
        return Ok(Vec::new());
    }
    let mut reader = Reader { document, items: 0 };
    let pairs = reader.by_id(threads, |reader, id, count| Ok((id, reader.double(count)?)));
    pairs.map_err(|fault| fault.within("parallelism").into_error("INVALID_OPTIONS"))
}

enum Fault {
    TooLarge,
    /// The path grows at its front as the fault is handed up, so sound values pay nothing for it.
    Mismatch {
        path: String,
        problem: String,
    },
}

type Result<T> = std::result::Result<T, Box<Fault>>;

impl Fault {
    fn mismatch(found: &str, expected: &str) -> Box<Self> {
        Box::new(Self::Mismatch { path: String::new(), problem: format!("is {found}; expected {expected}") })
    }

    fn within(mut self: Box<Self>, key: &str) -> Box<Self> {
        if let Self::Mismatch { path, .. } = &mut *self {
            *path = format!(".{key}{path}");
        }
        self
    }

    fn into_error(self, code: &'static str) -> Error {
        match self {
            Self::TooLarge => {
                Error::value("SNAPSHOT_TOO_LARGE", format!("over {MAX_ITEMS} nodes, parameters, inputs and gap times"))
            }
            Self::Mismatch { path, problem } => {
                Error::new(ErrorKind::Type, code, format!("{} {problem}", path.strip_prefix('.').unwrap_or(&path)))
            }
        }
    }
}

struct Reader<'d, D> {
    document: &'d D,
    /// Of all lists and maps so far.
    items: usize,
}

impl<D: Document> Reader<'_, D> {
    fn model(&mut self, value: &D::Value) -> Result<ModelProto> {
        self.expect_object(value)?;
        Ok(ModelProto {
            nodes: self.field(value, &["nodes"], |reader, nodes| {
                reader.by_id(nodes, |reader, key, node| Ok(NodeEntry { key, value: reader.node(node)? }))
            })?,
            output: self.field(value, &["output"], Self::int64)?,
            id_counter: self.field(value, &["idCounter", "id_counter"], Self::int64)?,
            optimization_params: self.field(
                value,
                &["optimizationParams", "optimization_params"],
                |reader, params| reader.optimization_params(params).map(Some),
            )?,
            gap_times: self.field(value, &["gapTimes", "gap_times"], |reader, gaps| reader.list(gaps, Self::uint64))?,
            dataset_name: self.field(value, &["datasetName", "dataset_name"], Self::string)?,
        })
    }

    fn node(&mut self, value: &D::Value) -> Result<Node> {
        if let Some(node) = self.document.ready_node(value) {
            self.count(node.parameters.len() + node.inputs.len())?;
            return Ok(node);
        }
        self.expect_object(value)?;
        Ok(Node {
            id: self.field(value, &["id"], Self::int64)?,
            name: self.field(value, &["name"], Self::string)?,
            autotune: self.field(value, &["autotune"], Self::boolean)?,
            buffered_bytes: self.field(value, &["bufferedBytes", "buffered_bytes"], Self::int64)?,
            buffered_elements: self.field(value, &["bufferedElements", "buffered_elements"], Self::int64)?,
            bytes_consumed: self.field(value, &["bytesConsumed", "bytes_consumed"], Self::int64)?,
            bytes_produced: self.field(value, &["bytesProduced", "bytes_produced"], Self::int64)?,
            num_elements: self.field(value, &["numElements", "num_elements"], Self::int64)?,
            processing_time: self.field(value, &["processingTime", "processing_time"], Self::int64)?,
            record_metrics: self.field(value, &["recordMetrics", "record_metrics"], Self::boolean)?,
            parameters: self.field(value, &["parameters"], |reader, list| reader.list(list, Self::parameter))?,
            input_processing_time_sum: self.field(
                value,
                &["inputProcessingTimeSum", "input_processing_time_sum"],
                Self::double,
            )?,
            input_processing_time_count: self.field(
                value,
                &["inputProcessingTimeCount", "input_processing_time_count"],
                Self::int64,
            )?,
            inputs: self.field(value, &["inputs"], |reader, list| reader.list(list, Self::int64))?,
            node_class: self
                .field(value, &["nodeClass", "node_class"], |reader, class| reader.enumeration(class, &NODE_CLASSES))?,
            ratio: self.field(value, &["ratio"], Self::double)?,
            memory_ratio: self.field(value, &["memoryRatio", "memory_ratio"], Self::double)?,
        })
    }

    fn parameter(&mut self, value: &D::Value) -> Result<Parameter> {
        self.expect_object(value)?;
        Ok(Parameter {
            name: self.field(value, &["name"], Self::string)?,
            value: self.field(value, &["value"], Self::double)?,
            state_value: self.field(value, &["stateValue", "state_value"], Self::double)?,
            min: self.field(value, &["min"], Self::double)?,
            max: self.field(value, &["max"], Self::double)?,
            tunable: self.field(value, &["tunable"], Self::boolean)?,
        })
    }

    fn optimization_params(&mut self, value: &D::Value) -> Result<OptimizationParams> {
        self.expect_object(value)?;
        Ok(OptimizationParams {
            algorithm: self.field(value, &["algorithm"], |reader, name| reader.enumeration(name, &ALGORITHMS))?,
            cpu_budget: self.field(value, &["cpuBudget", "cpu_budget"], Self::int64)?,
            ram_budget: self.field(value, &["ramBudget", "ram_budget"], Self::int64)?,
            model_input_time: self.field(value, &["modelInputTime", "model_input_time"], Self::double)?,
        })
    }

    /// `names` has the field's name in JSON, and then its name in the .proto file if that differs.
    fn field<T: Default>(
        &mut self,
        object: &D::Value,
        names: &[&'static str],
        read: fn(&mut Self, &D::Value) -> Result<T>,
    ) -> Result<T> {
        match names.iter().find_map(|name| self.document.field(object, name)) {
            Some(value) => read(self, &value).map_err(|fault| fault.within(names[0])),
            None => Ok(T::default()),
        }
    }

    fn list<T>(&mut self, value: &D::Value, read: fn(&mut Self, &D::Value) -> Result<T>) -> Result<Vec<T>> {
        let items = self.document.items(value).ok_or_else(|| self.mismatch(value, "an array"))?;
        self.count(items.len())?;
        let mut list = Vec::with_capacity(items.len());
        for (index, item) in items.enumerate() {
            list.push(read(self, &item).map_err(|fault| fault.within(&index.to_string()))?);
        }
        Ok(list)
    }

    fn by_id<T>(&mut self, value: &D::Value, read: fn(&mut Self, i64, &D::Value) -> Result<T>) -> Result<Vec<T>> {
        self.expect_object(value)?;
        let entries = self.document.entries(value);
        self.count(entries.len())?;
        let mut list = Vec::with_capacity(entries.len());
        for (key, item) in entries {
            let entry = match self.parse_integer(&key).map(i64::try_from) {
                Some(Ok(id)) => read(self, id, &item),
                _ => Err(Fault::mismatch(&format!("\"{key}\""), INT64)),
            };
            list.push(entry.map_err(|fault| fault.within(&key))?);
        }
        Ok(list)
    }

    fn int64(&mut self, value: &D::Value) -> Result<i64> {
        self.integer(value, INT64)
    }

    fn uint64(&mut self, value: &D::Value) -> Result<u64> {
        self.integer(value, UINT64)
    }

    fn integer<T: TryFrom<i128>>(&self, value: &D::Value, expected: &str) -> Result<T> {
        let document = self.document;
        let integer = (document.bigint(value))
            .or_else(|| safe_integer(document.number(value)?))
            .or_else(|| self.parse_integer(&document.text(value)?))
            .or_else(|| document.is_absent(value).then_some(0));
        match integer.map(T::try_from) {
            Some(Ok(integer)) => Ok(integer),
            _ => Err(self.mismatch(value, expected)),
        }
    }

    fn double(&mut self, value: &D::Value) -> Result<f64> {
        let document = self.document;
        (document.number(value))
            .or_else(|| self.parse_number(&document.text(value)?))
            .or_else(|| document.is_absent(value).then_some(0.0))
            .ok_or_else(|| self.mismatch(value, "a number"))
    }

    fn boolean(&mut self, value: &D::Value) -> Result<bool> {
        self.document.boolean(value).ok_or_else(|| self.mismatch(value, "true or false"))
    }

    fn string(&mut self, value: &D::Value) -> Result<String> {
        self.document.text(value).ok_or_else(|| self.mismatch(value, "text"))
    }

    /// A number may be one that this version has no name for.
    fn enumeration(&self, value: &D::Value, names: &[&str]) -> Result<i32> {
        let number = match self.document.text(value) {
            Some(text) => names.iter().position(|&name| name == text).map(|number| number as i32),
            None => self.document.number(value).filter(|&n| f64::from(n as i32) == n).map(|number| number as i32),
        };
        number.ok_or_else(|| self.mismatch(value, &format!("a number or one of {}", names.join(", "))))
    }

    /// Plain digits are exact. The mapping also allows such as "1e3", which go by way of a double.
    fn parse_integer(&self, text: &str) -> Option<i128> {
        let digits = text.strip_prefix('-').unwrap_or(text);
        if !is_digits(digits) {
            return safe_integer(self.parse_number(text)?);
        }
        // Overflow is the only error that is left, and the caller reports it.
        let magnitude = i128::from(digits.parse::<u64>().ok()?);
        Some(if text.starts_with('-') { -magnitude } else { magnitude })
    }

    fn parse_number(&self, text: &str) -> Option<f64> {
        is_number(text).then(|| self.document.parse_decimal(text))
    }

    fn expect_object(&self, value: &D::Value) -> Result<()> {
        if self.document.is_object(value) { Ok(()) } else { Err(self.mismatch(value, "a plain object")) }
    }

    fn count(&mut self, items: usize) -> Result<()> {
        self.items = self.items.saturating_add(items);
        if self.items <= MAX_ITEMS { Ok(()) } else { Err(Box::new(Fault::TooLarge)) }
    }

    fn mismatch(&self, value: &D::Value, expected: &str) -> Box<Fault> {
        Fault::mismatch(&self.document.describe(value), expected)
    }
}

fn safe_integer(number: f64) -> Option<i128> {
    (number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER).then(|| i128::from(number as i64))
}

/// JSON's numbers, with leading zeros allowed, and the mapping's names for those that are not finite.
fn is_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once(['.']).unwrap_or((mantissa, "0"));
    let exponent = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    text == "NaN" || unsigned == "Infinity" || (is_digits(whole) && is_digits(fraction) && is_digits(exponent))
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
