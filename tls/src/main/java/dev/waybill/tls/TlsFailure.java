package dev.waybill.tls;

/** A certificate or key that cannot be used. The message names the cause. */
public final class TlsFailure extends Exception {
    private static final long serialVersionUID = 1L;

    TlsFailure(String message) {
        super(message);
    }

    TlsFailure(String message, Throwable cause) {
        super(message, cause);
    }
}
