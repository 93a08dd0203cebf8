//! boosted
