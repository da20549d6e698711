// Words that tell what a part of a path stands for. They are evidence for one reading over another.

/** Comes before a person's number: `emp_1041`, `subject01`. */
export const ROLE =
  /^(emp(loyee)?|staff|student|pupil|member|user|person|sub(j(ect)?)?|participant|patient|visitor|guest|customer|client|badge|u?id)$/i;

/** Begins a name that a camera or a program gave, and that says nothing of who is shown. */
export const CAMERA =
  /^_?(img|mg|dsc[nf]?|pxl|dcim|win|image|photo|foto|pic(ture)?|face|frame|scan|screen ?shot|snapshot|capture|untitled|whatsapp image)([ ._(-]*\d|$)/i;

/** Begins the description of one photo of a person. The last form is Extended Yale B's. */
export const POSE =
  /^((front(al)?|left|right|cent(er|re)|up|down|side|profile|straight|normal|neutral|happy|sad|angry|sleepy|surprised|wink|smil(e|ing)|(no|sun)?glasses)(light)?(?!\p{L})|P\d\d(A[+-]\d|_Ambient))/iu;

export const DATE = /^(19|20)\d\d((0[1-9]|1[0-2])[0-3]\d)?(?!\d)/;

/** A folder that holds people, and is not one. */
export const COLLECTION =
  /^(faces|photos|images|pictures|pics|people|persons|staff|team|employees|students|members|users|data|data ?sets?|sets?|db|database|archive|export|gallery|known|my|all|train(ing)?|test(ing)?)$/i;

export const TRAINING_FOLDER = /^(train(ing)?|gallery)$/i;
export const TEST_FOLDER = /^(test(ing)?|val(id(ation)?)?|probes?)$/i;

/** Whether a name is a person's number: `s1`, `subject01`, `emp_1041`. */
export function isPersonId(name: string): boolean {
  const [, word = ""] = /^([a-z]+)[ ._-]*\d+$/i.exec(name) ?? [];
  return word.length === 1 || ROLE.test(word);
}

export const isFullName = (name: string): boolean => /^[\p{Lu}\p{Lo}]\D*[ ._-][\p{Lu}\p{Lo}]\D*$/u.test(name);
