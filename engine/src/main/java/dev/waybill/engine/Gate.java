package dev.waybill.engine;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.User;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Address;
import dev.waybill.security.Principal;
import dev.waybill.security.Right;

/** The one place where the engine decides who may do what. */
final class Gate {
    private Gate() {}

    /** Queues are for the store's owner, the administrator and deployed applications. Other users only sign in. */
    static void require(Principal principal, Right right, Address address) {
        if (!isTrusted(principal)) {
            throw denied(principal, "lacks the right '" + right + "' on " + address);
        }
    }

    /** For what concerns the whole node, such as finishing any XA branch or checking any password. */
    static void requireTrusted(Principal principal, String action) {
        if (!isTrusted(principal)) {
            throw denied(principal, "may not " + action);
        }
    }

    static void requireAdministrator(Principal principal, String action) {
        if (!isAdministrator(principal)) {
            throw denied(principal, "may not " + action);
        }
    }

    private static boolean isTrusted(Principal principal) {
        return principal.kind() == Principal.Kind.APPLICATION || isAdministrator(principal);
    }

    private static boolean isAdministrator(Principal principal) {
        return principal.kind() == Principal.Kind.OWNER
                || (principal.kind() == Principal.Kind.USER && principal.name().equals(User.ADMIN));
    }

    private static WaybillException denied(Principal principal, String what) {
        return new WaybillException(ErrorCode.ACCESS_DENIED, "'" + principal + "' " + what);
    }
}
