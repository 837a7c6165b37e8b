package dev.waybill.api;

import java.util.Optional;

/** Someone who has signed in. A door keeps this in its session; whoever holds it can act as them. */
public interface Caller {
    /**
     * Their name and groups as they are now. Empty once the sign-in has ended: the password was changed, the user was
     * disabled, or the token expired or was revoked.
     */
    Optional<User> user();

    /** Waybill's operations with this caller's own rights, for one request. */
    Waybill waybill(Origin origin);
}
