// Runs a study from code, reads its results, and labels a new text: `node examples/study.mjs`.
import { fileURLToPath } from "node:url";
import { loadModel, openStore, predict, prepareStudy, readPipeline, readResults, runStudy } from "nliflow";

const file = fileURLToPath(new URL("../pipelines/quick-start.yaml", import.meta.url));
const pipeline = await readPipeline(file, ["experiments.diversity.save=word2"]);
const store = await openStore(".nliflow");
const study = await prepareStudy(store, pipeline);

const out = "results/example";
const { status, error, failures } = await runStudy(store, study, { out, engine: "local" });
if (status !== "done") throw new Error(error ?? failures[0].message);

const pairs = await readResults(out, "pairs");
const [best] = pairs.toSorted((a, b) => b.gain - a.gain);
console.log(`${best.a} and ${best.b} gain the most together, on this synthetic sample: lineage ${best.result}`);

const model = await loadModel(`${out}/models/diversity-word2.nliflow`);
const { predictions } = await predict(model, { ids: ["new"], texts: ["I am agree with this opinion."] });
console.log(`Predicted: ${predictions[0].predicted}`);
