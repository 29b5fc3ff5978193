# Real PySpark, with pandas and Arrow, for the slow tests. Sourced by .ci/run.
export UNSKEW_PYSPARK_ENV="${UNSKEW_PYSPARK_ENV:-$HOME/.cache/unskew/pyspark-4.1}"
if [ ! -x "$UNSKEW_PYSPARK_ENV/bin/spark-submit" ]; then
  if command -v micromamba >/dev/null; then
    micromamba create -q -y -p "$UNSKEW_PYSPARK_ENV" -c conda-forge pyspark=4.1
  else
    echo "micromamba is missing, so the PySpark tests will be skipped." >&2
  fi
fi
