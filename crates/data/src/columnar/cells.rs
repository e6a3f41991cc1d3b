//! Arrow's cells as text, and as numbers.

use std::fmt::Write;

use arrow_array::cast::AsArray;
use arrow_array::types::{Date32Type, Date64Type, Float16Type, Float32Type, Float64Type};
use arrow_array::{Array, ArrayRef, downcast_integer_array, downcast_temporal_array};
use arrow_schema::{DataType, TimeUnit};

use crate::arrays::elements::few_digits;

/// The elements of a row's list, if the array has lists.
fn list(array: &dyn Array, row: usize) -> Option<ArrayRef> {
    Some(match array.data_type() {
        DataType::List(_) => array.as_list::<i32>().value(row),
        DataType::LargeList(_) => array.as_list::<i64>().value(row),
        DataType::FixedSizeList(..) => array.as_fixed_size_list().value(row),
        DataType::ListView(_) => array.as_list_view::<i32>().value(row),
        DataType::LargeListView(_) => array.as_list_view::<i64>().value(row),
        DataType::Map(..) => std::sync::Arc::new(array.as_map().value(row)),
        _ => return None,
    })
}

pub(super) fn is_string(kind: &DataType) -> bool {
    matches!(kind, DataType::Utf8 | DataType::LargeUtf8 | DataType::Utf8View)
}

/// Whether a type holds words, however much they look like numbers.
pub(super) fn is_text(kind: &DataType) -> bool {
    if let DataType::Dictionary(_, values) = kind { is_string(values) } else { is_string(kind) }
}

/// Whether a type is raw bytes, such as a picture's, or another that has no text.
pub(super) fn is_opaque(kind: &DataType) -> bool {
    match kind {
        DataType::Binary
        | DataType::LargeBinary
        | DataType::BinaryView
        | DataType::Interval(_)
        | DataType::Union(..)
        | DataType::RunEndEncoded(..) => true,
        DataType::FixedSizeBinary(bytes) => *bytes > 32,
        DataType::Dictionary(_, values) => is_opaque(values),
        DataType::List(inner)
        | DataType::LargeList(inner)
        | DataType::FixedSizeList(inner, _)
        | DataType::Map(inner, _) => is_opaque(inner.data_type()),
        DataType::Struct(fields) => fields.iter().any(|field| is_opaque(field.data_type())),
        _ => false,
    }
}

fn write_bytes(bytes: &[u8], out: &mut String) {
    match str::from_utf8(bytes) {
        Ok(text) if !text.contains(char::is_control) => out.push_str(text),
        _ if bytes.len() == 16 => out.push_str(
            &[0..4, 4..6, 6..8, 8..10, 10..16].map(|part| hex::encode(&bytes[part])).join("-"),
        ),
        _ => out.push_str(&hex::encode(bytes)),
    }
}

fn write_time(array: &dyn Array, row: usize) -> Option<String> {
    Some(match array.data_type() {
        DataType::Date32 => array.as_primitive::<Date32Type>().value_as_date(row)?.to_string(),
        DataType::Date64 => array.as_primitive::<Date64Type>().value_as_date(row)?.to_string(),
        DataType::Duration(unit) => {
            let count = array.to_data().buffer::<i64>(0)[row] as f64;
            let each = match unit {
                TimeUnit::Second => 1.0,
                TimeUnit::Millisecond => 1e3,
                TimeUnit::Microsecond => 1e6,
                TimeUnit::Nanosecond => 1e9,
            };
            format!("{} s", count / each)
        }
        kind => downcast_temporal_array!(
            array => match kind {
                DataType::Timestamp(_, zone) => format!("{}{}", array.value_as_datetime(row)?, if zone.is_some() { "+00:00" } else { "" }),
                _ => array.value_as_time(row)?.to_string(),
            },
            _ => return None,
        ),
    })
}

/// Adds a cell's text to `out`. A missing one has none, and within a list is `null`.
pub(super) fn write(array: &dyn Array, row: usize, is_nested: bool, out: &mut String) {
    use arrow_array::types::{Decimal32Type, Decimal64Type, Decimal128Type, Decimal256Type};
    let start = out.len();
    let mut put =
        |text: &dyn std::fmt::Display| write!(out, "{text}").expect("a string takes any text");
    let string = |text: &str| {
        if is_nested { serde_json::Value::from(text).to_string() } else { text.trim().to_owned() }
    };
    match array.data_type() {
        _ if array.is_null(row) => {}
        DataType::Utf8 => put(&string(array.as_string::<i32>().value(row))),
        DataType::LargeUtf8 => put(&string(array.as_string::<i64>().value(row))),
        DataType::Utf8View => put(&string(array.as_string_view().value(row))),
        DataType::Boolean => put(&array.as_boolean().value(row)),
        DataType::Float16 => {
            let value = array.as_primitive::<Float16Type>().value(row).to_f32();
            put(&format_args!(
                "{:?}",
                few_digits(value, |value| half::f16::from_f32(value).into())
            ));
        }
        DataType::Float32 => {
            put(&format_args!("{:?}", array.as_primitive::<Float32Type>().value(row)))
        }
        DataType::Float64 => {
            put(&format_args!("{:?}", array.as_primitive::<Float64Type>().value(row)))
        }
        DataType::Decimal32(..) => put(&array.as_primitive::<Decimal32Type>().value_as_string(row)),
        DataType::Decimal64(..) => put(&array.as_primitive::<Decimal64Type>().value_as_string(row)),
        DataType::Decimal128(..) => {
            put(&array.as_primitive::<Decimal128Type>().value_as_string(row))
        }
        DataType::Decimal256(..) => {
            put(&array.as_primitive::<Decimal256Type>().value_as_string(row))
        }
        DataType::Binary => write_bytes(array.as_binary::<i32>().value(row), out),
        DataType::LargeBinary => write_bytes(array.as_binary::<i64>().value(row), out),
        DataType::BinaryView => write_bytes(array.as_binary_view().value(row), out),
        DataType::FixedSizeBinary(_) => write_bytes(array.as_fixed_size_binary().value(row), out),
        DataType::Dictionary(..) => {
            let (dictionary, keys) = (array.as_any_dictionary(), array.as_any_dictionary().keys());
            let key =
                downcast_integer_array!(keys => i128::from(keys.value(row)) as usize, _ => return);
            write(dictionary.values(), key, is_nested, out);
        }
        DataType::Struct(fields) => {
            for (index, (field, column)) in
                fields.iter().zip(array.as_struct().columns()).enumerate()
            {
                out.extend([
                    if index == 0 { "{" } else { "," },
                    &serde_json::Value::from(&**field.name()).to_string(),
                    ":",
                ]);
                write(column, row, true, out);
            }
            out.push('}');
        }
        kind if kind.is_integer() => {
            downcast_integer_array!(array => put(&array.value(row)), _ => {})
        }
        kind if kind.is_temporal() => put(&string(&write_time(array, row).unwrap_or_default())),
        _ => {
            if let Some(elements) = list(array, row) {
                out.push('[');
                for index in 0..elements.len() {
                    out.push_str(if index == 0 { "" } else { "," });
                    write(&elements, index, true, out);
                }
                out.push(']');
            }
        }
    }
    if array.data_type().is_floating() && &out[start..] == "NaN" {
        out.truncate(start);
    }
    if is_nested && out.len() == start {
        out.push_str("null");
    }
}

/// Every cell of an array of numbers, with NaN for a missing one.
pub(super) fn numbers(array: &dyn Array) -> Option<Vec<f64>> {
    let mut values: Vec<f64> = match array.data_type() {
        DataType::Float16 => array
            .as_primitive::<Float16Type>()
            .values()
            .iter()
            .map(|value| value.to_f64())
            .collect(),
        DataType::Float32 => {
            array.as_primitive::<Float32Type>().values().iter().map(|&value| value.into()).collect()
        }
        DataType::Float64 => array.as_primitive::<Float64Type>().values().to_vec(),
        _ => {
            downcast_integer_array!(array => array.values().iter().map(|&value| value as f64).collect(), _ => return None)
        }
    };
    if let Some(nulls) = array.nulls().filter(|nulls| nulls.null_count() > 0) {
        values
            .iter_mut()
            .zip(nulls)
            .filter(|(_, is_there)| !is_there)
            .for_each(|(value, _)| *value = f64::NAN);
    }
    Some(values)
}

/// The elements of all rows' lists in one array, if each has `length` of them.
pub(super) fn elements(array: &dyn Array, length: usize) -> Option<ArrayRef> {
    let (offsets, values): (Vec<usize>, _) = match array.data_type() {
        _ if array.null_count() > 0 => return None,
        DataType::List(_) => (
            array.as_list::<i32>().offsets().iter().map(|&at| at as usize).collect(),
            array.as_list::<i32>().values(),
        ),
        DataType::LargeList(_) => (
            array.as_list::<i64>().offsets().iter().map(|&at| at as usize).collect(),
            array.as_list::<i64>().values(),
        ),
        &DataType::FixedSizeList(_, size) => (
            (0..=array.len()).map(|row| row * size as usize).collect(),
            array.as_fixed_size_list().values(),
        ),
        _ => return None,
    };
    offsets
        .windows(2)
        .all(|pair| pair[1] - pair[0] == length)
        .then(|| values.slice(offsets[0], array.len() * length))
}

/// A row's list of numbers, exactly.
pub(super) fn vector(array: &dyn Array, row: usize) -> Option<Vec<f64>> {
    array.is_valid(row).then(|| numbers(&list(array, row)?))?
}
