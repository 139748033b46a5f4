// Times delatin on a square .r32 grid. Arguments: the file and the largest error. Prints the triangles and
// the CPU seconds of the best run, by when the code is compiled.
import fs from "node:fs";
import Delatin from "delatin";

const RUNS = 5;
const heights = new Float32Array(new Uint8Array(fs.readFileSync(process.argv[2])).buffer);
let best = Infinity;
let triangles = 0;
for (let run = 0; run < RUNS; run++) {
    const start = process.cpuUsage();
    const mesh = new Delatin(heights, Math.sqrt(heights.length));
    mesh.run(Number(process.argv[3]));
    best = Math.min(best, process.cpuUsage(start).user / 1e6);
    triangles = mesh.triangles.length / 3;
}
console.log(triangles, best);
