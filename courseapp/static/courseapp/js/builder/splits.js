// Which instances pass a split. engine/drawn/model.py does the same arithmetic in the same order.

// Missing values become NaN, which fails every comparison and so every split.
export function prepare(material) {
  const attributes = material.attributes.map((each) => ({ ...each, values: Float64Array.from(each.values, (value) => value ?? NaN) }));
  return { ...material, attributes, named: new Map(attributes.map((each) => [each.title, each])) };
}

const between = (value, one, other) => value >= Math.min(one, other) && value <= Math.max(one, other);

// Inside by the even-odd rule, or on an edge.
export function within(points) {
  const [xs, ys] = [0, 1].map((way) => Float64Array.from(points, (point) => point[way]));
  const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return (x, y) => {
    if (!(x >= left && x <= right && y >= bottom && y <= top)) return false;
    let inside = false;
    for (let from = xs.length - 1, to = 0; to < xs.length; from = to++) {
      const ax = xs[from], ay = ys[from], bx = xs[to], by = ys[to];
      const side = (bx - ax) * (y - ay) - (by - ay) * (x - ax);
      if (side === 0 && between(x, ax, bx) && between(y, ay, by)) return true;
      if (ay > y !== by > y && side > 0 === by > ay) inside = !inside;
    }
    return inside;
  };
}

export function passing(split, data) {
  if (split.kind === "region") {
    const [inside, xs, ys] = [within(split.points), data.named.get(split.x).values, data.named.get(split.y).values];
    return (row) => inside(xs[row], ys[row]);
  }
  const { values, labels } = data.named.get(split.attribute);
  if (split.kind === "threshold") return (row) => values[row] <= split.value;
  const chosen = new Set(split.labels);
  return (row) => chosen.has(labels[values[row]]);
}

export const rectangle = ([left, bottom], [right, top]) => [[left, bottom], [right, bottom], [right, top], [left, top]];

export const isRectangle = (points) => points.length === 4 && String(points) === String(rectangle(points[0], points[2]));

// Drops the corners that change the outline least.
export function simplified(points, most) {
  const kept = [...points];
  const bend = ([x, y], place) => {
    const [[ax, ay], [bx, by]] = [kept.at(place - 1), kept[(place + 1) % kept.length]];
    return Math.abs((bx - ax) * (y - ay) - (by - ay) * (x - ax));
  };
  while (kept.length > most) {
    const bends = kept.map(bend);
    kept.splice(bends.indexOf(Math.min(...bends)), 1);
  }
  return kept;
}
