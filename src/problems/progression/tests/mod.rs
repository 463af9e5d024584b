//! Tests of this problem alone.
