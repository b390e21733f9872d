; Each pattern matches a direct child of a scope. src/syntax/python/mod.rs gives the roles their meaning.

(function_definition name: (identifier) @name) @function
(class_definition name: (identifier) @name) @class
(type_alias_statement) @type
(decorated_definition) @decorated

(expression_statement (assignment left: (_) @name) @assignment)
; The next link of `a = b = 1`.
(assignment left: (_) @name) @assignment

(import_statement) @import
(import_from_statement) @import
(future_import_statement) @import

; Blocks that run with the module or class around them.
(if_statement) @if
(for_statement left: (_) @name) @for
(with_item value: (as_pattern alias: (_) @name)) @with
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
