"use strict";

// Only a gate that said skip leaves this state, and only it has anything left to do.
if (process.env.STATE_skipped) {
  require("./launch.cjs").launch("post");
}
