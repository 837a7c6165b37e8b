package dev.waybill.cli.admin.door;

import dev.waybill.cli.admin.terminal.Exit;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** An answer's body that may take any time, but may not fall silent. The HTTP client's own time-out ends with the headers. */
final class TimedInput extends FilterInputStream {
    private static final ExecutorService READERS = Executors.newCachedThreadPool(work -> {
        var reader = new Thread(work, "waybill-answer");
        reader.setDaemon(true);
        return reader;
    });

    private final Duration longestSilence;

    TimedInput(InputStream body, Duration longestSilence) {
        super(body);
        this.longestSilence = longestSilence;
    }

    @Override
    public int read() throws IOException {
        return inTime(in::read);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        return inTime(() -> in.read(bytes, offset, length));
    }

    private int inTime(Callable<Integer> read) throws IOException {
        try {
            return READERS.submit(read).get(longestSilence.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            throw Exit.TIMED_OUT.because(
                    "The answer began, but nothing more came in " + longestSilence.toSeconds() + " s");
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
