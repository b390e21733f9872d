; Each pattern matches a direct child of a scope. src/syntax/go/mod.rs gives the roles their meaning.

(package_clause (package_identifier) @name) @package
(import_spec path: (_) @name) @import

(function_declaration name: (_) @name) @function
(method_declaration name: (_) @name) @function
(method_elem name: (_) @name) @function
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @alias

; One of these may declare several names.
[(const_spec) (var_spec) (field_declaration)] @values

[
  (const_declaration)
  (field_declaration_list)
  (import_declaration)
  (import_spec_list)
  (type_declaration)
  (var_declaration)
  (var_spec_list)
  (ERROR)
] @block
