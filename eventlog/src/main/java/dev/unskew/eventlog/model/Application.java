package dev.unskew.eventlog.model;

import dev.unskew.eventlog.model.Event.ApplicationStart;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One attempt of one Spark application, built up from its events. */
public final class Application {
  /** The least time that a finding can be about. */
  public static final int NOTICEABLE_MILLIS = 1000;

  private static final Pattern VERSION = Pattern.compile("(\\d{1,3})\\.(\\d{1,2})");

  private final String source;
  private final List<String> warnings = new ArrayList<>();
  private final List<Query> queries = new ArrayList<>();
  private final Map<Long, Query> executions = new HashMap<>();
  private final Map<Long, Query> jobs = new HashMap<>();
  private final Map<Integer, Query> queryOfStage = new HashMap<>();
  private final Map<Integer, Stage> stages = new TreeMap<>();
  private final Set<Stage> runningStages = new HashSet<>();
  private final Map<String, Integer> executorSlots = new HashMap<>();
  private final List<Long> executorLosses = new ArrayList<>();
  private Map<String, String> settings = Map.of();
  private @Nullable ApplicationStart start;
  private @Nullable String sparkVersion;
  private boolean ended;
  private int slots;
  private int runningTasks;
  private long firstTime = Long.MAX_VALUE;
  private long lastTime;

  public Application(String source) {
    this.source = source;
  }

  public void accept(Event event) {
    switch (event) {
      case Event.TaskEnd end -> taskEnded(end);
      case Event.TaskStart task -> taskStarted(task);
      case Event.Version version -> sparkVersion = version.sparkVersion();
      case Event.Environment environment -> settings = environment.settings();
      case ApplicationStart started -> {
        start = started;
        saw(started.time());
      }
      case Event.ApplicationEnd end -> {
        ended = true;
        saw(end.time());
      }
      case Event.ExecutorAdded added -> executorAdded(added);
      case Event.ExecutorRemoved removed -> {
        slots -= executorSlots.getOrDefault(removed.id(), 0);
        executorSlots.remove(removed.id());
        executorLosses.add(saw(removed.time()));
      }
      case Event.JobStart job -> jobStarted(job);
      case Event.JobEnd job -> jobEnded(job);
      case Event.StageSubmitted submitted -> {
        Stage stage = stage(submitted.stage());
        stage.submitted(submitted.info(), Math.max(lastTime, saw(submitted.time())));
        runningStages.add(stage);
      }
      case Event.StageCompleted completed -> runningStages.remove(stages.get(completed.stage()));
      case Event.SqlStart sql -> {
        Query query = begin(sql.execution());
        executions.put(sql.execution().id(), query);
        if (sql.plan() != null) {
          query.planned(sql.plan());
        }
      }
      case Event.SqlPlan update -> execution(update.executionId()).planned(update.plan());
      case Event.SqlDriverMetrics update -> {
        Query query = execution(update.executionId());
        for (int i = 0; i < update.metrics().size(); i++) {
          query.driverUpdated(update.metrics().id(i), update.metrics().value(i));
        }
      }
      case Event.SqlEnd end -> execution(end.executionId()).ended(saw(end.time()), end.failed());
      case Event.Decided decided ->
          execution(decided.decision().executionId()).decisions().add(decided.decision());
      case Event.Damaged _, Event.Ignored _ -> {}
    }
  }

  private void taskStarted(Event.TaskStart event) {
    Stage stage = stage(event.stage());
    stage.attempt(event.attempt()).started(event.taskId(), event.task());
    runningTasks++;
    // Spark 1.2 does not log its executors.
    stage.sawSlots(slots > 0 ? slots : runningTasks);
    saw(event.task().launchTime());
  }

  private void taskEnded(Event.TaskEnd event) {
    Stage stage = stage(event.stage());
    Attempt attempt = stage.attempt(event.attempt());
    attempt.ended(event.taskId());
    runningTasks = Math.max(0, runningTasks - 1);
    stage.sawSlots(slots);
    if (event.failure() == null) {
      stage.succeeded(attempt, event.task(), event.metrics());
    } else {
      attempt.failed(event.failure());
    }
    saw(event.task().launchTime() + event.task().wallMillis());
  }

  private void executorAdded(Event.ExecutorAdded added) {
    double cpusPerTask = new Settings(settings, Map.of()).number("spark.task.cpus", 1);
    int gained = Math.max(1, (int) (added.cores() / Math.max(cpusPerTask, 0.01)));
    slots += gained - executorSlots.getOrDefault(added.id(), 0);
    executorSlots.put(added.id(), gained);
    for (Stage stage : runningStages) {
      stage.sawSlots(slots);
    }
  }

  private void jobStarted(Event.JobStart event) {
    saw(event.job().time());
    Query query =
        event.executionId() == Event.NO_ID ? begin(event.job()) : execution(event.executionId());
    if (event.streaming()) {
      query.markStreaming();
    }
    jobs.put(event.job().id(), query);
    for (Integer stage : event.stages()) {
      queryOfStage.put(stage, query);
    }
  }

  private void jobEnded(Event.JobEnd event) {
    Query query = jobs.remove(event.id());
    saw(event.time());
    if (query != null && query.start().sql()) {
      query.jobEnded(event.failed());
    } else if (query != null) {
      query.ended(lastTime, event.failed());
    }
  }

  private Query begin(Query.Start started) {
    saw(started.time());
    Query query = new Query(started);
    queries.add(query);
    return query;
  }

  /** A damaged or partial log can mention an execution that it never started. */
  private Query execution(long id) {
    return executions.computeIfAbsent(id, _ -> beginUnannounced(true, id));
  }

  private Query beginUnannounced(boolean sql, long id) {
    return begin(new Query.Start(sql, id, lastTime, "", "", Map.of()));
  }

  private Stage stage(int id) {
    Stage stage = stages.get(id);
    if (stage == null) {
      Query query = queryOfStage.computeIfAbsent(id, _ -> beginUnannounced(false, Event.NO_ID));
      stage = new Stage(id, query);
      query.stages().add(stage);
      stages.put(id, stage);
    }
    return stage;
  }

  private long saw(long time) {
    if (time > 0) {
      firstTime = Math.min(firstTime, time);
      lastTime = Math.max(lastTime, time);
    }
    return time;
  }

  public String source() {
    return source;
  }

  /** What is wrong with the log, in sentences. */
  public List<String> warnings() {
    return warnings;
  }

  /** Null where the log's first lines are lost. */
  public @Nullable ApplicationStart start() {
    return start;
  }

  /** Null in the oldest logs. */
  public @Nullable String sparkVersion() {
    return sparkVersion;
  }

  public boolean isAtLeast(int major, int minor) {
    Matcher version = VERSION.matcher(String.valueOf(sparkVersion));
    return version.lookingAt()
        && Integer.parseInt(version.group(1)) * 100 + Integer.parseInt(version.group(2))
            >= major * 100 + minor;
  }

  public boolean hasEnded() {
    return ended;
  }

  public long lastTime() {
    return lastTime;
  }

  public long millis() {
    return Math.max(0, lastTime - firstTime);
  }

  public Map<String, String> settings() {
    return settings;
  }

  public Settings settingsOf(Query query) {
    return new Settings(settings, query.start().settings());
  }

  public List<Query> queries() {
    return queries;
  }

  public Collection<Stage> stages() {
    return stages.values();
  }

  public @Nullable Stage findStage(int id) {
    return stages.get(id);
  }

  public boolean lostAnExecutorBetween(long from, long to) {
    return executorLosses.stream().anyMatch(time -> time >= from && time <= to);
  }
}
