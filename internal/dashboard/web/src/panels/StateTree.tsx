// An actor's state as a tree, with what the step on show has changed.
import { type Compared, compare } from "./changes";
import type { Field } from "./subject";

/** A part with more fields than this begins closed, unless it has changed. */
const MAX_OPEN_FIELDS = 8;

function Line({ field: { name, value, change, was } }: { field: Compared }) {
  const Now = change === "removed" ? "del" : change ? "ins" : "span";
  return (
    <>
      <b>{name}</b> {was !== undefined && <del>{was}</del>} {value !== undefined && <Now>{value}</Now>}{" "}
      {change && <small class="change">{change}</small>}
    </>
  );
}

/** Among many fields the changed ones come first, and the others are folded away. */
function Fields({ fields }: { fields: readonly Compared[] }) {
  const touched = fields.filter((field) => field.touched);
  const others = touched.length > 0 && fields.length > MAX_OPEN_FIELDS ? fields.filter((field) => !field.touched) : [];
  return (
    <ul>
      {(others.length > 0 ? touched : fields).map((field) => (
        <li key={field.name}>
          {field.fields.length === 0 ? (
            <Line field={field} />
          ) : (
            <details open={field.touched || field.fields.length <= MAX_OPEN_FIELDS}>
              <summary>
                <Line field={field} />
              </summary>
              <Fields fields={field.fields} />
            </details>
          )}
        </li>
      ))}
      {others.length > 0 && (
        <li>
          <details>
            <summary>and {others.length} unchanged</summary>
            <Fields fields={others} />
          </details>
        </li>
      )}
    </ul>
  );
}

export function StateTree({ fields, before = fields }: { fields: readonly Field[]; before?: readonly Field[] }) {
  const compared = compare(fields, before);
  const touched = compared.some((field) => field.touched);
  return (
    <section class="state">
      <h3>
        State <small>{touched ? "with what this step changed" : "not changed by this step"}</small>
      </h3>
      <Fields fields={compared} />
    </section>
  );
}
