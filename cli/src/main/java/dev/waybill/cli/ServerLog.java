package dev.waybill.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.FileHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends the server's log, less its {@link LogNoise}, to rotating files, and to the terminal the applications' and the warnings that need a person. */
final class ServerLog extends Handler {
    private static final long FILE_BYTES = 10L << 20;
    private static final int FILES = 5;
    private static final List<String> RECOVERY_LOGGERS = List.of(
            "javax.enterprise.system.core.transaction",
            "javax.enterprise.resource.jta",
            "javax.enterprise.resource.resourceadapter",
            "org.glassfish.jdbc",
            "dev.waybill.cli.jdbc");

    /** The names of loggers and classes that belong to Java, the server or Waybill, and so to no application. */
    private static final Pattern PLATFORM = Pattern.compile(
            "(null|global|PayaraMicro|ShoalLogger|)|(java|javax|jakarta|jdk|sun"
                    + "|com\\.(sun|hazelcast)|fish\\.payara|io\\.(smallrye|opentelemetry)|dev\\.waybill\\.(adapter|api|cdi|cli|console|door|engine|h2|jms|log|micro|reactive|security|signin|store|tls)"
                    + "|org\\.(glassfish|jvnet|jboss|eclipse|h2|postgresql|hibernate\\.validator|apache\\.(catalina|jasper)))\\b.*");

    private static final Pattern FRAME = Pattern.compile("\\tat (?:\\S*/)?([^\\s/]+\\(.*\\))");

    private final Formatter lines = new Lines();
    private final FileHandler files;
    private final Path file;
    private final LogNoise noise;
    private final List<String> recoveryWarnings = new CopyOnWriteArrayList<>();
    private final AtomicReference<@Nullable Throwable> firstError = new AtomicReference<>();
    private volatile boolean recovering;
    private volatile boolean serving;

    private ServerLog(Path folder) throws IOException {
        file = folder.resolve("server.0.log");
        noise = new LogNoise(folder.resolve("..").normalize());
        files = new FileHandler(folder.toString().replace("%", "%%") + "/server.%g.log", FILE_BYTES, FILES, true);
        files.setEncoding("UTF-8");
        files.setFormatter(lines);
    }

    static ServerLog install(Path folder) throws IOException {
        ServerLog log = new ServerLog(folder);
        Logger.getLogger("").addHandler(log);
        return log;
    }

    Path file() {
        return file;
    }

    void watchRecovery() {
        recovering = true;
    }

    /** Ends the watch. Payara reports a recovery as a success whatever happened, so only its log tells. */
    List<String> recoveryWarnings() {
        recovering = false;
        return List.copyOf(recoveryWarnings);
    }

    /** The root cause of the first error since the last call. Payara's answer to a command often leaves it out. */
    Optional<Throwable> takeFirstError() {
        return Optional.ofNullable(firstError.getAndSet(null)).map(ServerLog::rootCause);
    }

    /** From here on Payara's own warnings reach the terminal too. While it boots, it warns of much that is in order. */
    void serving() {
        serving = true;
    }

    @Override
    public void publish(LogRecord record) {
        if (noise.covers(record)) {
            return;
        }
        files.publish(record);
        String logger = String.valueOf(record.getLoggerName());
        if (isApplications(logger) && record.getLevel().intValue() >= Level.INFO.intValue()) {
            show(record);
        }
        if (record.getLevel().intValue() < Level.WARNING.intValue()) {
            return;
        }
        if (!serving && record.getLevel().equals(Level.SEVERE)) {
            firstError.compareAndSet(null, record.getThrown());
        }
        if (recovering && RECOVERY_LOGGERS.stream().anyMatch(logger::startsWith)) {
            recoveryWarnings.add(summary(record));
        }
        // The record that follows this bare key has the exception.
        boolean saysNothing = "containers.mdb.invocation_exception".equals(record.getMessage());
        if (!saysNothing && !isApplications(logger) && (serving || logger.startsWith("dev.waybill"))) {
            show(record);
        }
    }

    @Override
    public void flush() {
        files.flush();
    }

    @Override
    public void close() {
        files.close();
    }

    private void show(LogRecord record) {
        // A trace can be in the message itself, so it is read from the text.
        String rootCause = lines.format(record).replaceFirst("(?s).*Caused by: ", "");
        String place = FRAME.matcher(rootCause)
                .results()
                .map(frame -> frame.group(1))
                .filter(ServerLog::isApplications)
                .findFirst()
                .map(frame -> "\n  at " + frame)
                .orElse("");
        System.err.println(record.getLevel() + " " + summary(record) + place);
    }

    static boolean isApplications(String name) {
        return !PLATFORM.matcher(name).matches();
    }

    private String summary(LogRecord record) {
        // Some messages hold a whole stack trace, which is for the file.
        String message = String.valueOf(lines.formatMessage(record))
                .split("\\R\\s*at ", 2)[0]
                .strip();
        Throwable thrown = record.getThrown();
        return printable(thrown == null ? message : (message + " " + rootCause(thrown)).strip());
    }

    static Throwable rootCause(Throwable thrown) {
        int deepest = 20; // Causes can form a ring.
        return Stream.iterate(thrown, cause -> cause != null, Throwable::getCause)
                .limit(deepest)
                .reduce(thrown, (outer, inner) -> inner);
    }

    /** Logged text can come from a user, and must not pass for a record of its own or steer the terminal. */
    private static String printable(String text) {
        return text.replaceAll("\\R", "\n  ").replaceAll("[\\p{Cc}&&[^\n\t]]", "?");
    }

    private static final class Lines extends Formatter {
        /** Micro lacks the text for some of its message keys, and their parameters are all that they say. */
        @Override
        public String formatMessage(LogRecord record) {
            String message = super.formatMessage(record);
            boolean bareKey = message != null && record.getParameters() != null && message.matches("\\w+(\\.[\\w-]+)+");
            return bareKey ? message + " " + Arrays.toString(record.getParameters()) : message;
        }

        @Override
        public String format(LogRecord record) {
            StringWriter text = new StringWriter().append(formatMessage(record));
            if (record.getThrown() != null) {
                record.getThrown().printStackTrace(new PrintWriter(text.append('\n')));
            }
            return "%s %s [%s] %s%n"
                    .formatted(
                            record.getInstant().truncatedTo(ChronoUnit.MILLIS),
                            record.getLevel(),
                            record.getLoggerName(),
                            printable(text.toString().strip()));
        }
    }
}
