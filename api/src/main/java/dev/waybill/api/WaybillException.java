package dev.waybill.api;

import org.jspecify.annotations.Nullable;

/** A failure with a stable code and a message that names the cause. */
public final class WaybillException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;

    public WaybillException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public WaybillException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    public ErrorCode code() {
        return code;
    }
}
