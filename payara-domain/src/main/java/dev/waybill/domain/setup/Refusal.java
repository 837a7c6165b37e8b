package dev.waybill.domain.setup;

/** Why a command cannot go on, in words for the operator. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Refusal(String message) {
        super(message);
    }
}
