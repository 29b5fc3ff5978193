# Chromium, for the slow tests of the HTML reports. Sourced by .ci/run.
if ! command -v chromium >/dev/null; then
  apt-get update -qq && apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
fi
