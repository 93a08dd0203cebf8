//! Which operations say nothing about a model's shape.

use super::node::Node;

/// They hold, make, save or look up what is not data.
const STATE: &[&str] = &[
    "Const",
    "NoOp",
    "Variable",
    "VariableV2",
    "VarHandleOp",
    "ReadVariableOp",
    "VarIsInitializedOp",
    "IsVariableInitialized",
    "SaveV2",
    "RestoreV2",
    "ShardedFilename",
    "MergeV2Checkpoints",
    "prim::Constant",
    "prim::GetAttr",
    "Parameter",
    "onnx::Constant",
];

/// What goes in comes out.
const CONDUITS: &[&str] = &[
    "Identity",
    "IdentityN",
    "_Retval",
    "prim::ListConstruct",
    "prim::ListUnpack",
    "prim::TupleConstruct",
    "prim::TupleUnpack",
    "prim::DictConstruct",
    "prim::NumToTensor",
    "aten::Int",
    "aten::ScalarImplicit",
];

/// They take only the size of a tensor, and would draw it as flowing where it does not.
const SIZES: &[&str] = &["Shape", "ShapeN", "Size", "Rank", "aten::size"];

const ENTRANCES: &[&str] =
    &["Placeholder", "PlaceholderV2", "_Arg", "IteratorGetNext", "QueueDequeueManyV2", "InputLayer", "IO Node"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Where data comes into the model.
    Entrance,
    /// PyTorch marks where it leaves.
    Exit,
    Work,
    /// Edges go through it.
    Conduit,
    /// Edges end at it.
    State,
}

pub fn role_of(node: &Node) -> Role {
    let op = node.op.as_str();
    let is_handle = ["dtype", "T"].iter().any(|key| node.attribute(key) == Some("resource"));
    let is_fed = node.inputs.iter().any(|input| !input.is_control);
    if node.is_inlined || CONDUITS.contains(&op) || (op == "InputLayer" && is_fed) {
        Role::Conduit
    } else if STATE.contains(&op) || SIZES.contains(&op) || (ENTRANCES.contains(&op) && is_handle) {
        Role::State
    } else if op == "IO Node" && is_fed {
        Role::Exit
    } else if ENTRANCES.contains(&op) {
        Role::Entrance
    } else {
        Role::Work
    }
}

/// Whether each output is the input of the same number, and not made of all of them.
pub fn keeps_ports(node: &Node) -> bool {
    node.is_inlined || node.op == "IdentityN"
}

/// It closes a loop of TensorFlow 1, which is no fault.
pub fn closes_loop(node: &Node) -> bool {
    node.op.ends_with("NextIteration")
}
