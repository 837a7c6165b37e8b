package dev.waybill.api;

import java.util.Optional;

/** Checks the passwords of people who are not Waybill's own users. */
public interface CompanyDirectory {
    /** Their name, and the groups of Waybill's that their own map to. Empty if the name or the password is wrong. */
    Optional<User> check(String name, char[] password);
}
