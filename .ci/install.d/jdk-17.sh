# The JDK that Spark 3.5 runs on. Sourced by .ci/run.
if [ -z "${JAVA17_HOME:-}" ]; then
  JAVA17_HOME=/usr/lib/jvm/java-17-openjdk-$(dpkg --print-architecture)
  if [ ! -x "$JAVA17_HOME/bin/javac" ]; then
    apt-get update -qq && apt-get install -y -qq --no-install-recommends openjdk-17-jdk-headless >/dev/null
  fi
fi
export JAVA17_HOME
