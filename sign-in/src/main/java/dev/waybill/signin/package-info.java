/** Says who is behind an HTTP request: one of Waybill's users, or one of the company's by LDAP or OpenID Connect. */
@NullMarked
package dev.waybill.signin;

import org.jspecify.annotations.NullMarked;
