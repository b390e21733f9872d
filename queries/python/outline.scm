; Each pattern matches a direct child of a scope. src/syntax/python/mod.rs gives the roles their meaning.
; None looks inside its node: that would double the time of matching, and take longer to compile than a small file to read.

(function_definition) @function
(class_definition) @class
(type_alias_statement) @type
(decorated_definition) @decorated
(expression_statement) @statement

(import_statement) @import
(import_from_statement) @import
(future_import_statement) @import

; Blocks that run with the module or class around them.
(if_statement) @if
(for_statement) @for
(with_item) @with
[
  (block)
  (case_clause)
  (elif_clause)
  (else_clause)
  (except_clause)
  (finally_clause)
  (match_statement)
  (try_statement)
  (while_statement)
  (with_clause)
  (with_statement)
  (ERROR)
] @block
