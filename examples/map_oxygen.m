function [po2, summary] = map_oxygen(stack, dark_counts, out)
% Runs the command from MATLAB or Octave, and reads its summary and its map.
% po2 is in mmHg, with NaN where there is no estimate.
%
%   [po2, summary] = map_oxygen('eye.tif', 100, 'eye');

% Paths pass through the environment, so that the shell takes any name as text.
setenv('LUMITAU_STACK', stack);
setenv('LUMITAU_OUT', out);
setenv('LUMITAU_PRINTED', [tempname '.json']);
paths = '"$LUMITAU_STACK" --out "$LUMITAU_OUT" --json > "$LUMITAU_PRINTED"';
if ispc
  paths = regexprep(paths, '\$(\w+)', '%$1%');
end

probe = '--tau0 637us --kq 381'; % Use your own probe's constants.
instrument = '--frequency 1600Hz --phase-offset 0'; % Use your own, or --reference.
[status, messages] = system(sprintf('lumitau oxygen %s %s --dark %g %s', ...
                                    instrument, probe, dark_counts, paths));
printed = fileread(getenv('LUMITAU_PRINTED'));
delete(getenv('LUMITAU_PRINTED'));
if status ~= 0
  error('lumitau failed. %s', messages);
end
summary = jsondecode(printed);
for i = 1:numel(summary.warnings)
  warning('%s', summary.warnings{i});
end
po2 = read_map(fullfile(out, 'po2.tif'));
end
