//! Conversions that every binary needs.

use js_sys::{Function, Object, Reflect};
use ownface::{Error, Progress};
use serde::{Serialize, de::DeserializeOwned};
use serde_wasm_bindgen::{Deserializer, Serializer};
use wasm_bindgen::prelude::*;

/// An error on its way to JavaScript, where it is thrown as `{ name, code, message }`.
pub struct Thrown(Error);

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(error): Thrown) -> Self {
        let object = Object::new();
        let message = error.to_string();
        for (key, value) in
            [("name", "OwnfaceError"), ("code", error.code()), ("message", &message)]
        {
            Reflect::set(&object, &key.into(), &value.into()).ok();
        }
        match &error {
            Error::Clashes(clashes) => {
                Reflect::set(&object, &"clashes".into(), &to_js(clashes)).ok()
            }
            Error::MixedPeople { images, .. } => {
                Reflect::set(&object, &"images".into(), &to_js(images)).ok()
            }
            _ => None,
        };
        object.into()
    }
}

/// The result of an exported function.
pub type Result<T> = std::result::Result<T, Thrown>;

/// Reads an argument. A wrong value is named by its path, such as `lbp.radius`.
pub fn from_js<T: DeserializeOwned>(value: JsValue) -> Result<T> {
    serde_path_to_error::deserialize(Deserializer::from(value)).map_err(|error| {
        let cause = error.inner().to_string();
        let cause = cause.trim_start_matches("Error: ");
        Error::BadOption(format!("Bad value for `{}`: {cause}.", error.path())).into()
    })
}

/// Reads an options object, and refuses misspelt keys, which would otherwise go unnoticed.
pub fn options_from_js<T: DeserializeOwned + Serialize>(value: JsValue) -> Result<T> {
    let options = from_js(value.clone())?;
    refuse_unknown_keys(&value, &to_js(&options))?;
    Ok(options)
}

fn refuse_unknown_keys(given: &JsValue, understood: &JsValue) -> Result<()> {
    let (Some(given), Some(understood)) = (Object::try_from(given), Object::try_from(understood))
    else {
        return Ok(());
    };
    for key in Object::keys(given).iter() {
        let [value, read] =
            [given, understood].map(|of| Reflect::get(of, &key).unwrap_or_default());
        if read.is_undefined() && !value.is_undefined() {
            let key = key.as_string().unwrap_or_default();
            let known = String::from(Object::keys(understood).join(", "));
            return Err(
                Error::BadOption(format!("There is no option `{key}`. Use: {known}.")).into()
            );
        }
        refuse_unknown_keys(&value, &read)?;
    }
    Ok(())
}

/// Makes plain objects, with `null` for `None`.
pub fn to_js<T: Serialize + ?Sized>(value: &T) -> JsValue {
    value
        .serialize(
            &Serializer::new().serialize_missing_as_null(true).serialize_maps_as_objects(true),
        )
        .unwrap_throw()
}

/// Adds the fields of `more`, if there is any, to an object.
#[allow(dead_code, reason = "only the recognizer's results are made of parts")]
pub fn assign(object: JsValue, more: &Option<impl Serialize>) -> JsValue {
    Object::assign(object.unchecked_ref::<Object>(), to_js(more).unchecked_ref::<Object>()).into()
}

/// Passes progress to a JavaScript function, which cancels the work by throwing.
#[allow(dead_code, reason = "not every binary has long calls")]
pub fn progress_to(report: &Function) -> impl FnMut(Progress) -> ownface::Result<()> {
    |progress| {
        let reported = report.call1(&JsValue::NULL, &to_js(&progress));
        reported.map(drop).map_err(|_| Error::Cancelled)
    }
}

// The linker leaves out the declaration of a type whose module has no code in the binary.
#[wasm_bindgen(typescript_custom_section)]
const PROGRESS: &str = <Progress as tsify::Tsify>::DECL;
