// Checks dashboards against the types of @grafana/schema, and prints what is wrong.
// Usage: node check.mjs FILE.json...
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const plugin = (name, file) =>
  `import * as ${name} from "@grafana/schema/dist/esm/raw/composable/${name}/panelcfg/x/${file}PanelCfg_types.gen";`;

// The schema leaves a panel's options open; each kind's own types fill them in.
// JSON spells a string enum by its value, which TypeScript does not take for the enum.
const prelude = `
import * as schema from "@grafana/schema";
import * as raw from "./node_modules/@grafana/schema/dist/types/raw/dashboard/x/dashboard_types.gen";
${plugin("stat", "Stat")} ${plugin("table", "Table")} ${plugin("timeseries", "TimeSeries")}
type Json<T> = unknown extends T ? T : T extends string ? \`\${T}\`
  : T extends object ? { [K in keyof T]: Json<T[K]> } : T;
type Kind<Name, Options, Custom> = Omit<raw.Panel, "type" | "options" | "fieldConfig"> & {
  type: Name;
  options?: Partial<Options>;
  fieldConfig: Omit<raw.FieldConfigSource, "defaults"> & {
    defaults: Omit<raw.FieldConfig, "custom"> & { custom?: Partial<Custom> };
  };
};
type Dashboard = Json<Omit<schema.Dashboard, "panels" | "annotations"> & {
  annotations: { list: schema.AnnotationQuery<schema.DataQuery & Record<string, unknown>>[] };
  panels: (
    | Kind<"stat", stat.Options, never>
    | Kind<"table", table.Options, schema.TableFieldOptions>
    | Kind<"timeseries", timeseries.Options, timeseries.FieldConfig>
  )[];
}>;
`.replaceAll("\n", " ");

const paths = process.argv.slice(2);
const nameOf = (index) => fileURLToPath(new URL(`dashboard${index}.ts`, import.meta.url));
const sources = new Map(paths.map((path, index) => [
  nameOf(index), `${prelude} export const dashboard: Dashboard = ${readFileSync(path, "utf8")}`,
]));
const options = {
  strict: true,
  types: [],
  lib: ["lib.es2020.d.ts"],
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Node10,
};
const host = ts.createCompilerHost(options);
host.readFile = (name) => sources.get(name) ?? ts.sys.readFile(name);
const program = ts.createProgram([...sources.keys()], options, host);

paths.forEach((path, index) => {
  const source = program.getSourceFile(nameOf(index));
  for (const error of ts.getPreEmitDiagnostics(program, source)) {
    const line = source.getLineAndCharacterOfPosition(error.start ?? 0).line + 1;
    console.log(`${path}:${line}: ${ts.flattenDiagnosticMessageText(error.messageText, " ")}`);
    process.exitCode = 1;
  }
});
