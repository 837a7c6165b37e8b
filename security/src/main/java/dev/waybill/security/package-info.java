/** Who is calling and what they may do: principals, rights, accounts and passwords. */
@NullMarked
package dev.waybill.security;

import org.jspecify.annotations.NullMarked;
