// Starts the program that was built for this runner. Everything else that the action does is in internal/action.
"use strict";

const { spawnSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const programs = path.join(__dirname, "..", "bin");
const system = process.platform === "win32" ? "windows" : process.platform;
// Windows on Arm runs x86-64 programs.
const processor = process.arch === "x64" || system === "windows" ? "amd64" : process.arch;
const target = `${system}/${processor}`;
const program = path.join(programs, `duegate-action-${system}-${processor}${system === "windows" ? ".exe" : ""}`);

/**
 * Runs one of the action's two steps.
 * @param {"main" | "post"} step
 * @returns {void}
 */
function launch(step) {
  const publish = "make publish-action REMOTE=URL";
  if (!fs.existsSync(programs)) {
    return giveUp(`This copy of the action has no program, because it was not published. In duegate's source, run \`${publish}\` with this copy's URL, and use the tag or commit that it prints.`);
  }
  if (!fs.existsSync(program)) {
    return giveUp(`This copy of the action has no program for ${target}. In duegate's source, run \`${publish}\` with ${target} among its TARGETS, or move this job to another runner.`);
  }
  try {
    fs.chmodSync(program, 0o755); // A copy that came through a zip has lost its modes.
  } catch {
    // A read-only copy may run all the same.
  }
  const { status, signal, error } = spawnSync(program, [step], { stdio: "inherit" });
  if (status !== 0 && status !== 1) {
    return giveUp(`The action's program for ${target} gave no answer (${error?.message ?? signal ?? `exit status ${status}`}). If it is damaged, run \`${publish}\` again.`);
  }
  process.exitCode = status;
}

/**
 * Sets no should_run, so that a job which tests it with != 'false' runs.
 * @param {string} message
 * @returns {void}
 */
function giveUp(message) {
  const reportsCost = process.env.INPUT_MODE?.trim().toLowerCase() === "spend";
  console.log(reportsCost ? `::warning title=duegate::The cost was not reported. ${message}` : `::error title=duegate::${message}`);
  process.exitCode = reportsCost ? 0 : 1;
  if (process.env.GITHUB_OUTPUT) {
    fs.appendFileSync(process.env.GITHUB_OUTPUT, "warnings=[]\nselected=[]\ndecisions=[]\nworkflows=[]\n");
  }
}

module.exports = { launch };
