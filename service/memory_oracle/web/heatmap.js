// A table's rows on a canvas: pairs along the bottom, known cards up the side.

import { ARROWS } from "./dom.js";

const [LEFT, BOTTOM, TOP, RIGHT] = [46, 38, 8, 10];

export class HeatMap {
  /** The first two listeners get an (n, k), which may be off the map. `onStep` gets an arrow key's step. `replaced` is a signal. */
  constructor(canvas, rows, colourOf, { onHover, onChoose, onStep }, replaced) {
    Object.assign(this, { canvas, rows, colourOf, columns: rows.at(-1).n, lines: rows.at(-1).k + 1 });
    const sizes = new ResizeObserver(() => this.#paint());
    sizes.observe(canvas);
    replaced.addEventListener("abort", () => {
      sizes.disconnect();
      canvas.onpointermove = canvas.onpointerleave = canvas.onclick = canvas.onkeydown = null;
    });
    const cellAt = ({ offsetX, offsetY }) => [Math.ceil((offsetX - LEFT) / this.across), Math.floor((this.floor - offsetY) / this.up)];
    // A finger that moves is scrolling, and makes no click.
    canvas.onpointermove = (event) => event.pointerType === "mouse" && onHover(...cellAt(event));
    canvas.onpointerleave = () => onHover();
    canvas.onclick = (event) => onChoose(...cellAt(event));
    canvas.onkeydown = (event) => {
      if (!(event.key in ARROWS)) return;
      const [right, down] = ARROWS[event.key];
      onStep(right, -down);
      event.preventDefault();
    };
  }

  mark(row) {
    this.marked = row;
    if (!this.picture) return;
    const pen = this.canvas.getContext("2d");
    pen.putImageData(this.picture, 0, 0);
    for ([pen.strokeStyle, pen.lineWidth] of [["white", 4], ["#111", 2]]) pen.strokeRect(...this.#cell(row));
  }

  #cell({ n, k }) {
    const [x, y] = [Math.round(LEFT + (n - 1) * this.across), Math.round(this.floor - (k + 1) * this.up)];
    return [x, y, Math.ceil(this.across), Math.ceil(this.up)];
  }

  #paint() {
    const { canvas } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    this.floor = height - BOTTOM;
    this.across = (width - LEFT - RIGHT) / this.columns;
    this.up = (this.floor - TOP) / this.lines;

    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    for (const row of this.rows) {
      pen.fillStyle = this.colourOf(row);
      pen.fillRect(...this.#cell(row));
    }
    this.#label(pen, width, height);
    this.picture = pen.getImageData(0, 0, canvas.width, canvas.height);
    this.mark(this.marked);
  }

  #label(pen, width, height) {
    Object.assign(pen, { fillStyle: "#5b6a66", font: "12px system-ui", textAlign: "center", textBaseline: "middle" });
    const step = (size, room) => [1, 2, 5, 10, 20, 50, 100, 200].find((each) => each * size >= room) ?? 500;
    const [nStep, kStep] = [step(this.across, 36), step(this.up, 22)];
    for (let n = nStep; n <= this.columns; n += nStep) pen.fillText(n, LEFT + (n - 0.5) * this.across, this.floor + 10);
    for (let k = 0; k < this.lines; k += kStep) pen.fillText(k, LEFT - 14, this.floor - (k + 0.5) * this.up);
    pen.fillText("pairs left (n)", (LEFT + width) / 2, height - 9);
    pen.save();
    pen.rotate(-Math.PI / 2);
    pen.fillText("cards you know (k)", -this.floor / 2, 8);
    pen.restore();
  }
}
