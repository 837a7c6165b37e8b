package dev.waybill.api;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure with a stable code and a message that names the cause. */
public final class WaybillException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final @Nullable Duration retryAfter;

    public WaybillException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public WaybillException(ErrorCode code, String message, @Nullable Throwable cause) {
        this(code, message, cause, null);
    }

    private WaybillException(ErrorCode code, String message, @Nullable Throwable cause, @Nullable Duration retryAfter) {
        super(message, cause);
        this.code = code;
        this.retryAfter = retryAfter;
    }

    /** A {@link ErrorCode#BUSY} that ends after a known time. */
    public static WaybillException throttled(String message, Duration retryAfter) {
        return new WaybillException(ErrorCode.BUSY, message, null, retryAfter);
    }

    public Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }

    public ErrorCode code() {
        return code;
    }
}
