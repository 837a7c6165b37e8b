package dev.waybill.door.gateway;

/** The other side has no form for a message, and never will. */
final class Unconvertible extends Exception {
    private static final long serialVersionUID = 1L;

    Unconvertible(String why) {
        super(why, null, false, false);
    }

    static Unconvertible object() {
        return new Unconvertible("An ObjectMessage would have to be deserialized, which can run its sender's code");
    }
}
