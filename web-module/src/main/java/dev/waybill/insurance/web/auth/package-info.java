/** Sign-in, sessions and who may call what. */
@NullMarked
package dev.waybill.insurance.web.auth;

import org.jspecify.annotations.NullMarked;
